/* When a thread's time counts for a cause, or against it (causes.h). */
#ifndef TPROF_DIAGNOSIS_WAITS_CAUSE_WEIGHTS_H
#define TPROF_DIAGNOSIS_WAITS_CAUSE_WEIGHTS_H
#include "tools/tprof/diagnosis/waits/calls.h"

/* From `time` on, a thread's time counts for a cause with this much more weight. */
struct weight_change {
    uint32_t location, cause;
    uint64_t time;
    double weight;
    int opens; /* 1 or -1 */
};

struct weight_plan {
    ARRAY(struct weight_change) changes; /* by location and time */
    size_t *first_change;                /* for each location */
};

struct weight_plan plan_weights(const struct mpi_run *run);
void weight_plan_free(struct weight_plan *plan);

struct open_cause {
    uint32_t cause;
    int count;
    double weight;
};

/* Where one thread stands in the plan. The caller frees the items of `open`. */
struct cause_weights {
    const struct weight_change *next, *end;
    ARRAY(struct open_cause) open;
};

struct cause_weights weights_of(const struct weight_plan *plan, uint32_t location);

static inline bool weights_change_by(const struct cause_weights *weights, uint64_t time)
{
    return weights->next != weights->end && weights->next->time <= time;
}

/* Makes the next change. */
void weights_advance(struct cause_weights *weights);

#endif
