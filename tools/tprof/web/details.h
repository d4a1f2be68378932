/* What the server answers to a page that asks for more about its run. */
#ifndef TPROF_WEB_DETAILS_H
#define TPROF_WEB_DETAILS_H
#include "tools/tprof/web/answer.h"

/* "/timeline" is a part of a result's timeline, "/profile" its profile between two times, and
 * "/calls" the next calls that a search finds. page/types/timeline.d.ts has their queries. */
struct answer answer_detail(const struct served *served, const char *path, const json_t *query);

#endif
