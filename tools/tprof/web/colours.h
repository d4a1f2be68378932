/* The kinds of function that the page tells apart by colour. */
#ifndef TPROF_WEB_COLOURS_H
#define TPROF_WEB_COLOURS_H
#include "tools/tprof/reader/trace.h"

#include <jansson.h>

/* As function_kind, but "sync" for a function in which threads wait for each other. */
const char *colour_kind(const struct function *function);

/* {name: kind} for up to `most` functions whose kind is not "user". */
json_t *kinds_json(struct trace *trace, size_t most);

#endif
