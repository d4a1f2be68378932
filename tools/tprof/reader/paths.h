/* Call paths, numbered alike on all locations. The numbers differ from one reading to the next,
 * so a report must not order by them; a parent's is lower than its child's. */
#ifndef TPROF_READER_PATHS_H
#define TPROF_READER_PATHS_H
#include "tools/tprof/reader/trace.h"

/* A deeper call counts as a child of its ancestor at this depth. */
#define MAX_PATH_DEPTH 512
/* Beyond this many paths, a call on a new one counts as an outermost call. */
#define MAX_PATHS 500000

struct path {
    uint32_t parent, function;
};

/* These may be used between passes and in `finish`. */
uint32_t trace_path_count(const struct trace *trace);
/* Whether a call was so deep that its path leaves out some of its callers. */
bool trace_has_deep_paths(const struct trace *trace);
/* Whether the totals have paths that leave out callers, because a thread had too many. */
bool trace_has_shared_paths(const struct trace *trace);
struct path trace_path(const struct trace *trace, uint32_t path);

/* The path of a call from `parent`, which may be NONE. It is added if it is new. */
uint32_t trace_path_below(const struct trace *trace, uint32_t parent, uint32_t function);

/* Fills `functions`, outermost first, and returns how many there are. */
size_t trace_path_functions(const struct trace *trace, uint32_t path,
                            uint32_t functions[MAX_PATH_DEPTH + 1]);

/* The last `most` functions, as in "solve > MPI_Recv (halo.c:59)", to free. `site` may be NONE. */
char *trace_path_text(const struct trace *trace, uint32_t path, size_t most, uint32_t site);

/* Orders paths by their functions' names. NONE comes first. */
int trace_compare_paths(const struct trace *trace, uint32_t left, uint32_t right);

#endif
