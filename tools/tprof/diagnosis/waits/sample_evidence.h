/* What the samples say about the waits: where each thread spent the window, where it spent its part
 * of the critical path, and what it did before each cause's chosen waits. All ranks are read. */
#ifndef TPROF_DIAGNOSIS_WAITS_SAMPLE_EVIDENCE_H
#define TPROF_DIAGNOSIS_WAITS_SAMPLE_EVIDENCE_H
#include "tools/tprof/diagnosis/waits/cause_weights.h"
#include "tools/tprof/topics/profile/sampled/stacks.h"

struct sampled_sum {
    uint32_t owner;          /* a cause or a location */
    uint32_t recorded, path; /* the open calls, and the path in the one tree */
    double seconds;
    double squares; /* of its samples' seconds, but for those of sleeps, which are measured */
    uint64_t count;
    bool is_in_leaf; /* the innermost open call is one (is_leaf_call) */
};

/* Once they are read, the sums are ordered by owner and recorded path, and then the largest first.
 */
struct sampled_sums {
    struct map index; /* by owner and path */
    struct map first; /* by owner and recorded path */
    ARRAY(struct sampled_sum) all;
};

struct sample_evidence {
    /* To be kept off a processor is no function's doing, so these two leave that time out. */
    struct sampled_sums excesses; /* by cause: the late thread's time less the waiting one's */
    struct sampled_sums work;     /* by location */

    struct sampled_sums totals, critical; /* by location, in elapsed time */
};

/* The sums of one owner on one recorded path. */
struct sum_range {
    const struct sampled_sum *items;
    size_t count;
    double seconds;
    uint64_t samples;
};

struct sample_evidence read_evidence(const struct mpi_run *run, const struct stacks *stacks,
                                     const struct weight_plan *plan);
void evidence_free(struct sample_evidence *evidence);

struct sum_range sums_on(const struct sampled_sums *sums, uint32_t owner, uint32_t recorded);
double seconds_at(const struct sampled_sums *sums, uint32_t owner, uint32_t path);

#endif
