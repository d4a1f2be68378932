/* The route with the report of tprof scale. */
#ifndef TPROF_WEB_SCALING_H
#define TPROF_WEB_SCALING_H
#include "tools/tprof/web/answer.h"

/* The query has each `result`, and may have the command's options `weak` and `phase`. */
struct answer answer_scale(const struct served *served, const json_t *query);

#endif
