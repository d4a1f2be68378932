/* The exclusive time of the largest functions on each rank, for the web page. */
#ifndef TPROF_TOPICS_PROFILE_RANK_TIMES_H
#define TPROF_TOPICS_PROFILE_RANK_TIMES_H
#include "tools/tprof/reader/trace.h"

#include <jansson.h>

/* {ranks: [rank…], functions: [{name, exclusive_s: [one for each rank]}…]}, with as many
 * functions as take the room of `rows` rows of a table. */
json_t *rank_times_json(struct trace *trace, size_t rows);

#endif
