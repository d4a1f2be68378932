#include "tools/tprof/topics/hotspots/tree.h"

#include "common/base/map.h"
#include "common/base/sort.h"

struct linked_branch {
    struct branch branch;
    uint32_t parent;
    uint32_t first_child, next_sibling;
};

struct tree_builder {
    const struct stacks *stacks;
    struct map children; /* by parent and routine */
    ARRAY(struct linked_branch) all;
};

static uint32_t add_child(struct tree_builder *builder, uint32_t parent, uint32_t frame,
                          double seconds)
{
    const struct stack_node *node = &builder->stacks->nodes.items[frame];
    uint32_t child = map_number(&builder->children, map_key(parent, node->routine));

    if (builder->all.items == NULL || child == builder->all.count)
        *ARRAY_ADD(builder->all) = (struct linked_branch){
            {&builder->stacks->routines.items[node->routine], 0, true, 0, 0}, parent, NONE, NONE};
    builder->all.items[child].branch.is_inlined &= node->is_inlined;
    builder->all.items[child].branch.total += seconds;
    return child;
}

static void add_stacks(struct tree_builder *builder, bool folds_inlined, bool is_bottom_up)
{
    const struct stacks *stacks = builder->stacks;
    ARRAY(uint32_t) frames = {0};

    for (uint32_t leaf = 0; leaf < stacks->nodes.count; leaf++) {
        double seconds = stacks->nodes.items[leaf].self;
        uint32_t at = NONE;

        if (seconds == 0)
            continue;
        frames.count = 0;
        EACH_FRAME (frame, stacks, leaf, folds_inlined)
            *ARRAY_ADD(frames) = frame;
        for (size_t i = 0; i < frames.count; i++) {
            at = add_child(builder, at, frames.items[is_bottom_up ? i : frames.count - 1 - i],
                           seconds);
            if (is_bottom_up || i + 1 == frames.count)
                builder->all.items[at].branch.self += seconds;
        }
    }
    free(frames.items);
}

static int by_rising_total(const void *left, const void *right, void *context)
{
    const struct linked_branch *all = context;
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;

    return compare_seconds(all[a].branch.total, all[b].branch.total) ?: COMPARE(b, a);
}

/* Returns the first root. */
static uint32_t link_siblings(struct linked_branch *all, size_t count)
{
    ARRAY(uint32_t) order = {0};
    uint32_t first_root = NONE;

    for (uint32_t i = 0; i < count; i++)
        *ARRAY_ADD(order) = i;
    SORT_WITH(order, by_rising_total, all);
    EACH (index, order) {
        uint32_t parent = all[*index].parent;
        uint32_t *first = parent != NONE ? &all[parent].first_child : &first_root;

        all[*index].next_sibling = *first;
        *first = *index;
    }
    free(order.items);
    return first_root;
}

branch_array branches_of(const struct stacks *stacks, bool folds_inlined, bool is_bottom_up)
{
    struct tree_builder builder = {.stacks = stacks};
    branch_array branches = {0};

    add_stacks(&builder, folds_inlined, is_bottom_up);

    struct linked_branch *all = builder.all.items;

    for (uint32_t at = link_siblings(all, builder.all.count); all != NULL && at != NONE;) {
        all[at].branch.depth = all[at].parent != NONE ? all[all[at].parent].branch.depth + 1 : 0;
        *ARRAY_ADD(branches) = all[at].branch;
        if (all[at].first_child != NONE) {
            at = all[at].first_child;
            continue;
        }
        while (at != NONE && all[at].next_sibling == NONE)
            at = all[at].parent;
        at = at != NONE ? all[at].next_sibling : NONE;
    }
    map_free(&builder.children);
    free(all);
    return branches;
}
