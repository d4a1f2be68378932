/* A run that had too many events to keep them all. Its totals (common/format/totals.h) cover all of
 * its time, and its single events only some stretches. analysis.h says how each is read. */
#ifndef TPROF_READER_SUMMED_H
#define TPROF_READER_SUMMED_H
#include "common/format/totals.h"
#include "tools/tprof/reader/trace.h"

/* Stretches of time, in order. They belong to the trace. */
struct stretches {
    const struct totals_stretch *items;
    size_t count;
};

bool trace_is_summed(const struct trace *trace);

/* The part of the run for which all threads have single events, from 0 to 1. */
double trace_detail_share(const struct trace *trace);

/* When that is: the beginning, the windows and the end. None unless the trace is summed. */
struct stretches trace_windows(const struct trace *trace);

/* When one location has single events. None unless it has totals. */
struct stretches location_stretches(const struct trace *trace, uint32_t location);

/* The slices that all processes share, from 0 to the run's end. None unless the trace is summed. */
struct stretches trace_slices(const struct trace *trace);

/* Finds when a summed process met its first mark of that kind, such as EDGE_MPI_BEGIN. Each of its
 * threads has a slice that ends then. */
bool process_mark(const struct trace *trace, uint32_t process, enum schedule_edge_kind kind,
                  uint64_t *time);

/* Whether sums come from totals. They do in a summed trace, unless the view lies in a window. */
bool trace_reads_totals(const struct trace *trace);

/* What the figures that have been read from totals so far had to make of the view. */
struct rounding {
    bool is_rounded; /* its times have become `from` and `to`, which are edges of slices */
    uint64_t from, to;
    bool has_shares; /* a thread's part in another thread's phase is an estimate */
};

struct rounding trace_rounding(const struct trace *trace);

/* The view with its times rounded as totals need them. Returns false if they need no rounding. */
bool trace_rounded_view(const struct trace *trace, struct view *view);

/* What reading totals has shown that needs a note. A process that has read a share of them
 * (trace_share) passes it to the one that reports. */
struct totals_findings {
    bool was_read, has_shares, has_shared_paths;
};

struct totals_findings trace_findings(const struct trace *trace);
void trace_add_findings(struct trace *trace, struct totals_findings findings);

/* Reads every piece of the totals to find damage. A pass finds it only in those that it needs. */
void trace_check_totals(struct trace *trace);

/* The ids in a row of totals are its process's own. These give the index in struct trace, or NONE.
 * A call's id maps to its region and to its site, and a window's to the index of trace.windows. */
struct cursor;
uint32_t cursor_sum_index(const struct cursor *at, enum totals_map map, uint32_t id);

/* A row's times are on its process's own clock. These give a length and a moment in the trace. */
uint64_t cursor_sum_ticks(const struct cursor *at, uint64_t ticks);
uint64_t cursor_sum_time(const struct cursor *at, uint64_t ticks);

/* The world rank of a peer in a communicator of MPI, or NONE. */
uint32_t cursor_world_rank(const struct cursor *at, uint32_t comm, uint32_t peer);

#endif
