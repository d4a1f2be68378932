/* The first calls of each function, with their own times. A search goes through these where the
 * rows of a timeline are reduced. Calls are in order of their beginning, then of their location,
 * and then the outer one first. */
#ifndef TPROF_WEB_FIRST_CALLS_H
#define TPROF_WEB_FIRST_CALLS_H
#include "tools/tprof/web/path_list.h"
#include "tools/tprof/web/window.h"

struct call_search {
    const char *name; /* a part of the functions' names, in either case; NULL for all */
    /* A call must begin later than `from`, or just then on this location or a later one. */
    uint64_t from;
    uint32_t location;
    size_t most; /* of each function; at least 1 */
};

/* Asks for the calls on the window's rows, in the trace's next pass. */
struct first_calls *first_calls_want(struct trace *trace, struct timeline_window window,
                                     struct call_search search);
void first_calls_free(struct first_calls *calls);

/* Adds FirstCallsJson of page/timeline/model.js for so many of the functions that have a call, and
 * returns the number of the others. */
uint32_t add_first_calls(json_t *list, struct first_calls *calls, struct path_list *paths,
                         size_t functions);
/* The first `most` of all functions together, as the route /calls answers. */
json_t *first_calls_in_order(struct first_calls *calls);

#endif
