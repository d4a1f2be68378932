/* The sampled part of the flat profile: the functions that divide the own time of .application, of
 * phases, of OpenMP constructs and of instrumented functions. All times are estimates in seconds.
 */
#ifndef TPROF_TOPICS_PROFILE_SAMPLED_FUNCTIONS_H
#define TPROF_TOPICS_PROFILE_SAMPLED_FUNCTIONS_H
#include "tools/tprof/topics/profile/profile.h"
#include "tools/tprof/topics/profile/sampled/division.h"

#define SAMPLED_TITLE "Sampled functions, outside the recorded calls (estimated)"

struct sampled_row {
    uint32_t function;
    double seconds;
    double states[SAMPLES_STATES];
};

typedef ARRAY(struct sampled_row) sampled_rows;

/* One thread's part in dividing the flat profile. */
struct thread_division {
    const struct stacks *stacks;
    const struct sampled_thread *samples;
    uint32_t root;            /* the key of a sample without open calls */
    struct division division; /* by function */
};

/* The caller frees its division. */
struct thread_division divide_thread(const struct trace *trace, const struct stacks *stacks,
                                     const struct thread_profile *thread);

/* The recorded function in whose own time a hit lies, or NONE. */
static inline uint32_t hit_call(const struct thread_division *thread, const struct hit *hit)
{
    uint32_t call = thread->stacks->ends[hit->context].call;

    return call != NONE ? call : thread->root;
}

/* The time that a hit takes out of a recorded call, or out of none, for a sampled function. */
struct divided_hit {
    uint32_t call, function;
    double seconds; /* 0 if the time stays with the call */
};

struct divided_hit divide_hit(const struct thread_division *thread, const struct hit *hit);

struct sampled_total {
    struct sampled_row sum;
    double max; /* of one rank */
    uint32_t max_rank;
};

struct sampled_profile {
    sampled_rows *threads; /* for each thread of the flat profile */
    size_t thread_count;
    double beside_calls; /* of all rows: what threads spent outside any recorded call */
    ARRAY(struct sampled_total) totals; /* most time first */
};

/* It has no rows if the result has no samples that know their calls. */
struct sampled_profile sampled_profile(struct trace *trace, const struct profile *profile);
void sampled_profile_free(struct sampled_profile *sampled);

#endif
