/* Where threads lose time: OpenMP's imbalance and serial time, and waits for locks.
 *
 * A wait is the exclusive time of a barrier or a lock routine, so it leaves out the tasks that run
 * meanwhile. A team's imbalance is the sum of its barrier waits, divided by its size. It works on
 * any trace with OTF2's team records and region roles. Times are ticks within the view; what was
 * not measured is NAN. */
#ifndef TPROF_TOPICS_OMP_OPENMP_H
#define TPROF_TOPICS_OMP_OPENMP_H
#include "tools/tprof/reader/analysis.h"

/* A parallel region. Times are means over the `measured` processes; counts are sums. */
struct omp_region {
    uint32_t function;
    uint64_t calls;
    double time;      /* of the forking thread */
    double imbalance; /* at all its barriers, but not those of regions nested in it */
    /* What perfect balance would save: the imbalance, less what the barriers would cost anyway.
     * The shortest wait that was seen at a barrier stands for that cost. */
    double gain;
    double mean_team;
    uint32_t smallest_team, largest_team;
    uint32_t worst_process; /* with the most imbalance */
    bool is_nested;         /* every call lay in another parallel region */
};

struct omp_barrier {
    uint32_t function, region; /* both index trace.functions */
    double imbalance;          /* a mean, as above */
};

/* A place where threads wait for a lock, a condition or a POSIX barrier. These are sums. */
struct omp_lock {
    uint32_t function, site; /* the site may be NONE */
    uint32_t region;         /* a parallel region in which it is taken, or NONE */
    uint64_t calls;
    double wait, longest_wait;
};

struct omp_thread {
    uint32_t location;
    double in_teams; /* all its time in parallel regions, the waits included */
    double barrier_wait, task_wait, lock_wait;
    double signal_wait; /* for condition variables and POSIX barriers */
};

struct omp_process {
    bool is_measured;    /* in the view, and counted in the means */
    const char *missing; /* why its OpenMP constructs were not recorded, or NULL */
    double imbalance;    /* of its outermost regions */
    double serial, serial_outside_mpi;
    double lock_wait; /* summed over its threads */
};

struct openmp {
    bool has_regions; /* if not, nothing about OpenMP is measured */
    bool has_locks;   /* the same for locks of either kind */
    uint32_t measured;
    ARRAY(struct omp_region) regions;   /* the largest imbalance first */
    ARRAY(struct omp_barrier) barriers; /* likewise */
    ARRAY(struct omp_lock) locks;       /* the longest wait first */
    ARRAY(struct omp_thread) threads;   /* those with a team or a wait, in order */
    struct omp_process *processes;      /* by index into trace.processes */
    struct omp_process mean;            /* over the measured; `missing` is the first reason */
};

/* Its result is a struct openmp. */
extern const struct analysis openmp_analysis;

#endif
