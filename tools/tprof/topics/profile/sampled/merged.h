/* The one call tree, in which sampled frames and recorded calls meet. The recorded calls keep their
 * exact sums. Samples say from where they were made, and divide the own time of those that are no
 * leaves. */
#ifndef TPROF_TOPICS_PROFILE_SAMPLED_MERGED_H
#define TPROF_TOPICS_PROFILE_SAMPLED_MERGED_H
#include "tools/tprof/topics/profile/calltree.h"
#include "tools/tprof/topics/profile/sampled/placement.h"

/* A share of the own time that one thread has on a recorded path. */
struct merged_part {
    uint32_t recorded, path;
    double seconds, share;
};

struct merged_parts {
    const struct merged_part *items;
    size_t count;
};

struct merged {
    struct calltree tree;
    struct placer placer;
    ARRAY(struct merged_thread) threads; /* by location */
};

/* Its result is a struct merged. It is only for a trace that has stacks_with_calls. */
extern const struct analysis merged_analysis;

/* How the samples of a location divide a recorded path. The shares add up to at most 1. A leaf has
 * no parts. */
struct merged_parts merged_parts(const struct merged *merged, uint32_t location, uint32_t recorded);

#endif
