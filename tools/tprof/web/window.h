/* Which part of a run a timeline has, and how finely. */
#ifndef TPROF_WEB_WINDOW_H
#define TPROF_WEB_WINDOW_H
#include "tools/tprof/reader/trace.h"

struct timeline_window {
    uint64_t from, to;   /* ticks */
    uint32_t first, end; /* locations */
    uint32_t threads;    /* shown of each process */
    size_t segments;     /* exact ones, for all tracks together */
    size_t slices;       /* the most for one reduced track */
    bool is_whole;       /* it has what a page needs once, and not again with each zoom */
};

/* All that the trace's view holds. */
struct timeline_window whole_window(const struct trace *trace, size_t segments);

bool window_has_row(const struct timeline_window *window, const struct trace *trace,
                    size_t location);
size_t window_rows(const struct timeline_window *window, const struct trace *trace);
/* The threads for which a timeline has no room. */
size_t window_hidden_rows(const struct timeline_window *window, const struct trace *trace);

#endif
