/* Chooses a few of each cause's waits to stand for all of them, since blame.c cannot look into
 * every wait. They are chosen in proportion to their length, by priority sampling. */
#ifndef TPROF_DIAGNOSIS_WAITS_RESERVOIR_H
#define TPROF_DIAGNOSIS_WAITS_RESERVOIR_H
#include "tools/tprof/diagnosis/waits/calls.h"

/* A reservoir of all zeros is empty. */
struct reservoir {
    ARRAY(struct candidate) kept;
    uint32_t lowest;  /* the index in `kept` of the lowest priority, once that is full */
    double threshold; /* the highest priority that was turned away */
};

/* Offers a wait of `op` for `late_op`, which has `ticks` in the view, lasts until `end` and
 * stands for `weight` such waits. */
void reservoir_offer(struct reservoir *reservoir, uint32_t op, uint32_t late_op, uint64_t ticks,
                     uint64_t end, double weight);

/* Adds the chosen waits to the run's samples, for the cause `index`, and frees the reservoir. */
void reservoir_take(struct mpi_run *run, uint32_t index, struct reservoir *reservoir);

#endif
