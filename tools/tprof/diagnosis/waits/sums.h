/* Sums the calls' waits by rank, place and cause. The ranks must come in their order. */
#ifndef TPROF_DIAGNOSIS_WAITS_SUMS_H
#define TPROF_DIAGNOSIS_WAITS_SUMS_H
#include "tools/tprof/diagnosis/waits/calls.h"

/* What a kept call of a summed run stands for: so many calls, and these multiples of its waiting
 * and of its other time. All are 0 for a call that is no sample. */
struct call_weight {
    uint64_t calls;
    double wait, rest;
};

struct wait_totals *begin_sums(struct mpi_run *run);

/* `weights` has one for each call, or is NULL if each stands for itself. */
void sum_thread(struct wait_totals *totals, const struct mpi_thread *thread,
                const struct call_weight *weights);

/* Adds waits that only the totals show. The cause has their time, and the row their place. */
void add_unseen_waits(struct wait_totals *totals, struct wait_row row, struct cause cause);

/* Frees `totals`. */
void end_sums(struct wait_totals *totals);

#endif
