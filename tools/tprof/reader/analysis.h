/* Streaming a trace's events through analyses.
 *
 * Locations are read side by side on all cores. An analysis has one result, and one local state
 * for each location, which is merged into the result when that location is read.
 *
 * What an analysis sees is always well nested, even in a damaged trace: every enter has its leave
 * and time never falls. A call that is cut by the edge of the view, or whose task is suspended, is
 * left there and entered again later with `calls` 0. Other records are not paired up: a view or a
 * dead run can part a begin from its end.
 *
 * Of a long run (summed.h), an analysis gets the totals, unless it asks for the events. They come
 * as calls too: one frame stands for all calls of a path. Its length is their true sum, but its
 * place in time is made up. In place of the records of MPI, I/O and devices come EVENT_SUMs. */
#ifndef TPROF_READER_ANALYSIS_H
#define TPROF_READER_ANALYSIS_H
#include "tools/tprof/reader/event.h"
#include "tools/tprof/reader/trace.h"

/* What totals know of a frame's calls beside their number and time. All is of their own time. */
struct call_sums {
    double squares;
    uint64_t shortest, longest; /* UINT64_MAX and 0 if none has ended */
    /* A shared frame also has the calls that lie deeper below its caller, on paths past a limit.
     * Only then are the last three set: the calls straight from the caller, the calls that these
     * made, and their inclusive time. */
    bool is_shared;
    uint64_t direct_calls, inner_calls, inclusive;
};

struct frame {
    uint64_t enter;    /* its time */
    uint64_t children; /* ticks in the calls from it that have returned */
    uint64_t calls;    /* how many calls it stands for: 1 unless they were folded or resumed */
    const struct call_sums *sums; /* NULL unless it comes from totals */
    uint32_t region, function;
    uint32_t site;    /* where it was called, or NONE */
    uint32_t path;    /* its call path (paths.h), if the analysis has `needs_paths` */
    bool starts_task; /* the outermost frame of an explicit task */
};

/* Where the reading of one location stands. */
struct cursor {
    const struct trace *trace;
    const struct location *location;
    uint32_t index; /* of the location */
    uint64_t time;
    struct frame *frames; /* the open calls, outermost first */
    size_t depth;
    bool is_summed; /* totals are being read */
};

/* The innermost open call, or NULL. */
static inline const struct frame *cursor_top(const struct cursor *at)
{
    return at->depth > 0 ? &at->frames[at->depth - 1] : NULL;
}

/* How much of the time between two moments of this reading is in the view. */
uint64_t cursor_time_in_view(const struct cursor *at, uint64_t begin, uint64_t end);

/* What an analysis gets of a location that has totals. Totals are cut to the view's time even for
 * an analysis that sees all. */
enum reads {
    READS_TOTALS, /* in as few slices as the view allows */
    READS_SLICES, /* slice by slice; unless the view is a phase, a frame lies within its slice */
    READS_EVENTS, /* those that were kept, with gaps between them */
};

/* Any function may be NULL. */
struct analysis {
    enum reads reads;
    unsigned events;  /* the EVENTS_… families that `event` gets */
    bool needs_paths; /* fill in frame.path */
    bool sees_all;    /* every recorded rank and all of the time, whatever the view */
    bool in_order;    /* read one location at a time, as for writing a file */

    /* Returns the empty result. */
    void *(*create)(const struct trace *trace);

    /* These run on any thread. `begin` returns the local state, or NULL to skip the location; it
     * must not use what `merge` changes. In `enter` and `leave`, `frame` is the top of the stack.
     */
    void *(*begin)(void *result, const struct cursor *at);
    void (*enter)(void *local, const struct cursor *at, const struct frame *frame);
    void (*leave)(void *local, const struct cursor *at, const struct frame *frame);
    void (*event)(void *local, const struct cursor *at, const struct event *event);

    /* Takes over and frees `local`. Called one at a time, in the order of the locations, with the
     * time of the last event. */
    void (*merge)(void *result, void *local, const struct cursor *at);

    /* After the last merge. */
    void (*finish)(void *result, const struct trace *trace);
    void (*destroy)(void *result);
};

/* Asks for an analysis, so that one pass over the events can serve all that are wanted.
 * Returns its result, which is empty until then. */
void *trace_want(struct trace *trace, const struct analysis *analysis);

/* The same for an analysis with parameters: `result` stands in for what `create` would return.
 * It stays the caller's, and is forgotten after the pass. */
void trace_want_into(struct trace *trace, const struct analysis *analysis, void *result);

/* Makes that pass now, if anything is wanted. */
void trace_read(struct trace *trace);

/* Finds the files of the trace and its samples that are missing or cut off (gaps.h). Every pass
 * does so, and only a command that may make none has to ask. */
void trace_check_files(struct trace *trace);

/* The analysis's result for the current view, read now if need be. The trace owns it. */
const void *trace_result(struct trace *trace, const struct analysis *analysis);

/* From now on reads only every `shares`-th location, starting with number `share`. */
void trace_share(struct trace *trace, uint32_t share, uint32_t shares);

#endif
