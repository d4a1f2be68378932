/* What the server answers to a page that asks for more about its run. */
#ifndef TPROF_WEB_DETAILS_H
#define TPROF_WEB_DETAILS_H
#include "tools/tprof/web/answer.h"

/* "/timeline" is a part of a result's timeline, and "/profile" its profile between two times. */
struct answer answer_detail(const struct served *served, const char *path, const json_t *query);

#endif
