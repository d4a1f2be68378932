/* Reads what each thread of a summed run spent on each call path in each of the run's slices. */
#ifndef TPROF_DIAGNOSIS_WAITS_SLICE_TIMES_H
#define TPROF_DIAGNOSIS_WAITS_SLICE_TIMES_H
#include "tools/tprof/diagnosis/waits/calls.h"

/* One path in one slice. Its times are those in the window and the view. */
struct slice_cell {
    uint32_t slice, path, function;
    struct path_kind kind;
    double own, unpaused; /* its exclusive time, and the part of that outside pauses */

    /* The rest is for an outermost MPI call. */
    bool is_call;
    bool receives, ends_collectives; /* in any slice; the second is of non-blocking ones */
    uint32_t site;
    double ticks, calls; /* its inclusive time, and how many ended here */
    double bytes, messages;
    uint64_t shortest, longest;
};

/* Totals do not divide a slice that has an edge of the window. If the events there are kept, their
 * time in `span` is to be added to the cells' `own`, or taken from it. */
struct correction {
    struct span span;
    bool adds;
};

typedef ARRAY(struct correction) correction_array;

struct slice_times {
    uint32_t location;
    ARRAY(struct slice_cell) cells; /* by slice */
    correction_array corrections;
    uint64_t mpi_time; /* in the view; MPI_Finalize and file I/O do not count */
    enum team_part team_part;
    bool has_pause;
};

/* It is called for one location at a time, in their order. */
typedef void slice_visitor(void *context, const struct slice_times *times);

/* Makes a pass over the ranks' threads, or over those that `wanted` marks unless it is NULL. */
void read_slice_times(const struct mpi_run *run, const bool *wanted, slice_visitor *visit,
                      void *context);

/* The index of the slice that has `time`, or of the last. */
uint32_t slice_at(struct stretches slices, uint64_t time);

#endif
