/* What nodes.c and ends.c share while they turn calling contexts into nodes. */
#ifndef TPROF_TOPICS_PROFILE_SAMPLED_NODE_BUILDER_H
#define TPROF_TOPICS_PROFILE_SAMPLED_NODE_BUILDER_H
#include "common/base/sort.h"
#include "tools/tprof/topics/profile/sampled/routines.h"

#include <string.h>

/* Where a stack stands after one of its contexts. */
struct position {
    struct module module;
    uint32_t routine; /* of the context itself */
    uint32_t node;
    uint32_t before_mpi;    /* the node that called into an MPI library, if `is_below_mpi` */
    enum library_kind kind; /* of the library that `node` is the entry to */
    const char *library;    /* the first sealed library since the program's own last frame */
    bool is_below_mpi, is_below_sealed;
};

struct builder {
    struct stacks *stacks;
    struct routine_index routines;
    struct position *positions; /* for each context */
    struct map own_modules;
    struct map sleepers; /* the routines in which a sample was asleep */
    enum library_view view;
    const char *modules[LIBRARY_OTHER + 1]; /* of each kind, the first that the stacks have */
    bool has_python;
};

static inline const struct context *context_at(const struct builder *builder, uint32_t index)
{
    return &builder->stacks->trace->contexts.items[index];
}

static inline const struct routine *routine_at(const struct builder *builder, uint32_t routine)
{
    return &builder->stacks->routines.items[routine];
}

static inline const struct stack_node *node_at(const struct builder *builder, uint32_t node)
{
    return &builder->stacks->nodes.items[node];
}

/* The last property of that name, if it refers to a region. */
static inline uint32_t region_property(const struct builder *builder, uint32_t index,
                                       const char *name)
{
    uint32_t region = NONE;

    EACH (property, context_at(builder, index)->properties)
        if (strcmp(property->name, name) == 0 &&
            property->index < builder->stacks->trace->regions.count)
            region = property->index;
    return region;
}

static inline uint32_t add_node(struct builder *builder, struct stack_node node)
{
    *ARRAY_ADD(builder->stacks->nodes) = node;
    return builder->stacks->nodes.count - 1;
}

static inline uint32_t add_entry(struct builder *builder, uint32_t parent, uint32_t routine)
{
    uint32_t site = parent != NONE ? node_at(builder, parent)->site : NONE;

    return add_node(builder, (struct stack_node){parent, routine, .site = site});
}

/* Call this for every context whose routine is known, before the first find_end. */
void note_sleeper(struct builder *builder, uint32_t index);

/* Fills the stack_end of a context whose position is known. */
void find_end(struct builder *builder, uint32_t index);

#endif
