/* The flat profile: each function's calls and times on each thread. */
#ifndef TPROF_TOPICS_PROFILE_PROFILE_H
#define TPROF_TOPICS_PROFILE_PROFILE_H
#include "tools/tprof/reader/analysis.h"

struct profile_row {
    uint32_t function;
    uint64_t calls, subrs;         /* the calls of it, and those that it makes */
    uint64_t exclusive, inclusive; /* ticks; a recursion counts once in `inclusive` */
    double squares;                /* the sum of the squares of each call's exclusive ticks */
};

struct thread_profile {
    uint32_t location;
    size_t count;
    struct profile_row *rows;
    double *counts; /* for each row, the exclusive value of each counter; NULL if none was read */
};

struct profile {
    ARRAY(uint32_t) counters;             /* indexes of trace.metrics */
    ARRAY(bool) is_incomplete;            /* for each counter: it missed work, so it has no sums */
    ARRAY(struct thread_profile) threads; /* those of the view, in order */
};

extern const struct analysis profile_analysis;

/* A function's exclusive time over the selected ranks, in ticks. A rank that never calls it has 0.
 */
struct rank_times {
    uint64_t min, max;
    uint32_t min_rank, max_rank;
    double mean;
};

/* A function on all threads together. */
struct function_total {
    struct profile_row sum;
    struct rank_times ranks;
    double *counts; /* for each counter; NAN if it was not read in this function */
};

struct profile_totals {
    struct function_total *items; /* the functions that ran, most exclusive time first */
    size_t count;
    uint32_t ranks;     /* selected ones */
    uint64_t exclusive; /* of all functions, on threads but not on devices */
    double *counts;
};

struct profile_totals profile_totals(const struct profile *profile, const struct trace *trace);
void profile_totals_free(struct profile_totals *totals);

/* For sorting the items of profile_totals: the longest inclusive time first. */
int compare_by_inclusive(const void *left, const void *right);

#endif
