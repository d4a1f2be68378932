/* Names the function that made a rank late. For each sampled wait (reservoir.h), what the late
 * thread ran since the two were last in step counts for a function, and what the waiting thread ran
 * counts against it. The sum is the function's excess, and the largest excess is blamed. */
#ifndef TPROF_DIAGNOSIS_WAITS_CAUSES_H
#define TPROF_DIAGNOSIS_WAITS_CAUSES_H
#include "tools/tprof/diagnosis/waits/excesses.h"
#include "tools/tprof/diagnosis/waits/parties.h"

/* Sets the function, the path and the explained share of each cause. The keys of `excesses` are
 * map_key(cause, call path). */
void name_causes(struct mpi_run *run, const struct excesses *excesses,
                 const struct parties *parties);

#endif
