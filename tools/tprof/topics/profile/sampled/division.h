/* How a thread's samples divide the times that its events have measured.
 *
 * Each key, such as a function or a call path, has an exact own time, which its samples share in
 * their proportions. But where the thread's samples stand for less than its whole time, as after a
 * pause, the keys that have too few keep that time undivided. */
#ifndef TPROF_TOPICS_PROFILE_SAMPLED_DIVISION_H
#define TPROF_TOPICS_PROFILE_SAMPLED_DIVISION_H
#include "tools/tprof/topics/profile/sampled/stacks.h"

struct own_time {
    bool is_leaf; /* see is_leaf_call */
    double seconds, sampled;
    double divided; /* the part of `seconds` that the samples share */
};

/* All zeros is empty. */
struct division {
    struct map index;
    ARRAY(struct own_time) rows;
};

/* Call these three in their order. */
void division_add_own(struct division *division, uint32_t key, double seconds, bool is_leaf);
void division_add_sampled(struct division *division, uint32_t key, double seconds);
void division_settle(struct division *division);

/* The time that a hit stands for. A key of NONE is for a thread outside any recorded call, whose
 * time no event has measured: there a hit counts as it is, unless the thread was idle. */
double division_seconds(const struct division *division, uint32_t key, const struct stacks *stacks,
                        const struct hit *hit);

/* NULL if the key has no own time. */
struct own_time *division_row(const struct division *division, uint32_t key);

void division_free(struct division *division);

#endif
