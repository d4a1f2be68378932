/* Weaves a sample's frames and its open calls into one call path. The paths of the one tree are
 * numbered together with the recorded ones (reader/paths.h). */
#ifndef TPROF_TOPICS_PROFILE_SAMPLED_PLACEMENT_H
#define TPROF_TOPICS_PROFILE_SAMPLED_PLACEMENT_H
#include "tools/tprof/reader/paths.h"
#include "tools/tprof/topics/profile/sampled/stacks.h"

/* Where one recorded call stands in the one tree. */
struct placed_call {
    uint32_t recorded, site; /* its path among the recorded calls alone */
    uint32_t merged;
};

struct placement {
    uint32_t path;               /* that has the sample's time */
    uint32_t recorded;           /* the path of the open calls, or NONE */
    size_t first_call, end_call; /* in the placer's `calls`, outermost first */
};

struct placer {
    const struct trace *trace;
    const struct stacks *stacks;
    uint32_t root;
    struct map index;
    ARRAY(struct placement) placements;
    ARRAY(struct placed_call) calls;
    ARRAY(uint32_t) nodes; /* room to work in */
};

struct placer placer_new(const struct trace *trace, const struct stacks *stacks);
void placer_free(struct placer *placer);

/* Only a process's first thread has the root function. */
struct placement place_context(struct placer *placer, uint32_t context, bool has_root);

#endif
