/* The one call tree, in which sampled frames and recorded calls meet. The recorded calls keep their
 * exact sums. Samples say from where they were made, and divide the own time of those that are no
 * leaves. */
#ifndef TPROF_TOPICS_PROFILE_SAMPLED_MERGED_H
#define TPROF_TOPICS_PROFILE_SAMPLED_MERGED_H
#include "tools/tprof/topics/profile/calltree.h"
#include "tools/tprof/topics/profile/sampled/placement.h"

struct merged {
    struct calltree tree;
    struct placer placer;
    ARRAY(struct merged_thread) threads; /* by location */
};

/* Its result is a struct merged. It is only for a trace that has stacks_with_calls. */
extern const struct analysis merged_analysis;

#endif
