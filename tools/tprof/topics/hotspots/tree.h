/* The sampled call tree by function, laid out for hotspots: depth first, hottest child first. */
#ifndef TPROF_TOPICS_HOTSPOTS_TREE_H
#define TPROF_TOPICS_HOTSPOTS_TREE_H
#include "tools/tprof/topics/profile/sampled/stacks.h"

struct branch {
    const struct routine *routine;
    uint32_t depth;
    bool is_inlined;
    double self, total;
};
typedef ARRAY(struct branch) branch_array;

/* Bottom-up, the roots are the functions with time of their own, their children are the callers,
 * and both times are the root's own when it is called that way. The caller frees the items. */
branch_array branches_of(const struct stacks *stacks, bool folds_inlined, bool is_bottom_up);

#endif
