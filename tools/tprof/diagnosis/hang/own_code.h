/* What the events and samples say of threads that stand in the program's own code. */
#ifndef TPROF_DIAGNOSIS_HANG_OWN_CODE_H
#define TPROF_DIAGNOSIS_HANG_OWN_CODE_H
#include "tools/tprof/reader/analysis.h"

/* Its result has a double for each process: when it last read or wrote a file, in seconds. */
extern const struct analysis last_io_analysis;

/* For each location, the function of the program in which most of its samples lie since its last
 * progress in MPI, or NONE. The trace owns the array. NULL if there are no samples. */
const uint32_t *last_sampled_functions(struct trace *trace);

/* The threads that will not call MPI of their own accord: those that have ended or that MPI has
 * started, and workers of OpenMP that wait for their team or have none. */
struct idle_threads {
    bool *flags;                   /* for each location */
    uint64_t init_begin, init_end; /* MPI_Init in the process that is being merged */
};

extern const struct analysis idle_threads_analysis;

#endif
