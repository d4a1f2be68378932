/* The call paths and functions that a timeline uses, numbered from 1 and 0 in the order of use. */
#ifndef TPROF_WEB_PATH_LIST_H
#define TPROF_WEB_PATH_LIST_H
#include "common/base/map.h"
#include "tools/tprof/reader/trace.h"

#include <jansson.h>

struct path_list {
    const struct trace *trace;
    struct map paths, functions;
    struct intern kinds; /* numbered like functions and paths beyond those of the trace */
    json_t *path_list, *function_list;
};

struct path_list path_list_new(const struct trace *trace);

/* The number of one of the trace's paths, or 0 for NONE. It is a value_numberer (strip.h). */
uint32_t number_path(void *list, uint32_t path);
/* The paths of one kind that are not named share a path and a function of their own. */
uint32_t number_kind(struct path_list *list, const char *kind);

/* Sets "functions" and "paths" in `json`, and frees the list. */
void path_list_end(struct path_list *list, json_t *json);

#endif
