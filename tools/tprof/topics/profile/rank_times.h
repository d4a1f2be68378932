/* The exclusive time of the largest functions on each rank, which the profile has and no command
 * prints whole. */
#ifndef TPROF_TOPICS_PROFILE_RANK_TIMES_H
#define TPROF_TOPICS_PROFILE_RANK_TIMES_H
#include "tools/tprof/reader/trace.h"

#include <jansson.h>

/* {ranks: [rank…], functions: [{name, exclusive_s: [one for each rank]}…]}, with as many
 * functions as make about `values` numbers. */
json_t *rank_times_json(struct trace *trace, size_t values);

/* {name: kind} for up to `most` functions whose colour is not that of the program's own code. */
json_t *kinds_json(const struct trace *trace, size_t most);

#endif
