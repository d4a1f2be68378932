/* Each thread's exclusive time in each function, apart for each parallel region that it was in. */
#ifndef TPROF_DIAGNOSIS_COMPARE_REGION_TIMES_H
#define TPROF_DIAGNOSIS_COMPARE_REGION_TIMES_H
#include "tools/tprof/reader/analysis.h"

/* What a call does. All that an MPI function calls does the same as that function. */
enum call_kind {
    CALL_WORK,
    CALL_MPI,
    CALL_IO,
    CALL_THREAD_WAIT, /* for a barrier, a lock, a task or another thread */
    CALL_START_UP,    /* MPI_Init and MPI_Finalize */
    CALL_KINDS
};

enum call_kind call_kind_of(const struct function *function);

struct region_time {
    uint32_t region; /* the function of the innermost parallel region, or NONE */
    uint32_t function;
    uint64_t calls, ticks;
};

struct thread_regions {
    ARRAY(struct region_time) times;
    uint64_t alone[CALL_KINDS], in_teams[CALL_KINDS]; /* ticks outside and in parallel regions */
};

struct region_times {
    ARRAY(struct thread_regions) threads; /* one for each location */
    enum call_kind *kinds;                /* one for each function */
};

extern const struct analysis region_times_analysis;

#endif
