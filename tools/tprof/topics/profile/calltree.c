#include "tools/tprof/topics/profile/calltree.h"

#include "common/base/map.h"
#include "common/base/sort.h"

#include <string.h>

struct local_path {
    uint32_t path;
    uint64_t calls, exclusive;
};

struct thread_tree {
    struct map index;
    ARRAY(struct local_path) paths;
};

static void *create(const struct trace *trace)
{
    (void)trace;
    return xcalloc(1, sizeof(struct calltree));
}

static void *begin(void *result, const struct cursor *at)
{
    (void)result, (void)at;
    return xcalloc(1, sizeof(struct thread_tree));
}

static void leave(void *state, const struct cursor *at, const struct frame *frame)
{
    struct thread_tree *local = state;
    uint32_t index = map_number(&local->index, frame->path);

    if (index == local->paths.count)
        ARRAY_ADD(local->paths)->path = frame->path;
    local->paths.items[index].calls += frame->calls;
    local->paths.items[index].exclusive += at->time - frame->enter - frame->children;
}

static void merge(void *result, void *state, const struct cursor *at)
{
    struct calltree *calltree = result;
    struct thread_tree *local = state;

    (void)at;
    EACH (own, local->paths) {
        ARRAY_RESERVE(calltree->paths, own->path + 1);
        calltree->paths.items[own->path].calls += own->calls;
        calltree->paths.items[own->path].exclusive += own->exclusive;
        calltree->paths.items[own->path].is_recorded = true;
    }
    map_free(&local->index);
    free(local->paths.items);
    free(local);
}

void calltree_add_up(struct calltree *calltree, const struct trace *trace)
{
    struct path_total *totals = ARRAY_RESERVE(calltree->paths, trace_path_count(trace));

    calltree->paths.count = trace_path_count(trace);
    for (uint32_t path = calltree->paths.count; path-- > 0;) {
        totals[path].inclusive += totals[path].exclusive;
        if (trace_path(trace, path).parent != NONE)
            totals[trace_path(trace, path).parent].inclusive += totals[path].inclusive;
    }
}

static void finish(void *result, const struct trace *trace)
{
    calltree_add_up(result, trace);
}

static void destroy(void *result)
{
    free(((struct calltree *)result)->paths.items);
    free(result);
}

const struct analysis calltree_analysis = {.needs_paths = true,
                                           .create = create,
                                           .begin = begin,
                                           .leave = leave,
                                           .merge = merge,
                                           .finish = finish,
                                           .destroy = destroy};

struct unsorted_node {
    uint32_t id, parent, function;
    struct path_total total;
};

/* A tree under construction, whose nodes know their parents. */
struct unsorted_tree {
    const struct trace *trace;
    bool by_exclusive;
    ARRAY(struct unsorted_node) nodes;
};

static int by_parent_and_time(const void *left, const void *right, void *context)
{
    const struct unsorted_node *a = left, *b = right;
    const struct unsorted_tree *unsorted = context;
    const struct function *functions = unsorted->trace->functions.items;

    return COMPARE(a->parent, b->parent)
               ?: (unsorted->by_exclusive ? COMPARE(b->total.exclusive, a->total.exclusive)
                                       : COMPARE(b->total.inclusive, a->total.inclusive))
               ?: strcmp(functions[a->function].name, functions[b->function].name);
}

static void add_children(struct tree *tree, const struct unsorted_tree *unsorted,
                         const struct map *first, uint32_t parent, uint32_t depth)
{
    for (size_t i = map_get(first, parent);
         i < unsorted->nodes.count && unsorted->nodes.items[i].parent == parent; i++) {
        const struct unsorted_node *node = &unsorted->nodes.items[i];
        size_t before = tree->count;

        *ARRAY_ADD(*tree) = (struct tree_node){node->function, depth, node->total};
        add_children(tree, unsorted, first, node->id, depth + 1);
        if (tree->count == before + 1 && node->total.calls == 0 && node->total.inclusive == 0 &&
            node->total.exclusive == 0)
            tree->count = before;
    }
}

static struct tree lay_out(struct unsorted_tree *unsorted)
{
    struct tree tree = {0};
    struct map first = {0};

    SORT_WITH(unsorted->nodes, by_parent_and_time, unsorted);
    for (uint32_t i = unsorted->nodes.count; i-- > 0;)
        map_set(&first, unsorted->nodes.items[i].parent, i);
    add_children(&tree, unsorted, &first, NONE, 0);
    map_free(&first);
    free(unsorted->nodes.items);
    return tree;
}

struct tree tree_top_down(const struct calltree *calltree, const struct trace *trace)
{
    struct unsorted_tree unsorted = {.trace = trace};

    for (uint32_t id = 0; id < calltree->paths.count; id++) {
        struct path path = trace_path(trace, id);

        *ARRAY_ADD(unsorted.nodes) =
            (struct unsorted_node){id, path.parent, path.function, calltree->paths.items[id]};
    }
    return lay_out(&unsorted);
}

/* How many of a path's last functions are also the last of one of its callers' paths, at most. It
 * need not count beyond `levels`. */
static uint32_t repeated_levels(const struct trace *trace, uint32_t id, double levels)
{
    uint32_t most = 0, length = 0; /* of the outer path */

    for (uint32_t at = trace_path(trace, id).parent; at != NONE; at = trace_path(trace, at).parent)
        length++;
    for (uint32_t outer = trace_path(trace, id).parent; most < length && most < levels;
         outer = trace_path(trace, outer).parent, length--) {
        uint32_t count = 0;

        for (uint32_t a = id, b = outer;
             b != NONE && count < levels &&
             trace_path(trace, a).function == trace_path(trace, b).function;
             a = trace_path(trace, a).parent, b = trace_path(trace, b).parent)
            count++;
        most = count > most ? count : most;
    }
    return most;
}

/* A walk from one call path up through its callers. */
struct caller_walk {
    uint32_t at, node;
    uint32_t repeated; /* the levels still to come at which an outer call has its inclusive time */
    struct path_total total;
};

static void add_caller(struct unsorted_tree *unsorted, struct map *index, struct caller_walk *walk)
{
    struct path path = trace_path(unsorted->trace, walk->at);
    uint32_t id = map_number(index, map_key(walk->node, path.function));

    if (id == unsorted->nodes.count)
        *ARRAY_ADD(unsorted->nodes) = (struct unsorted_node){id, walk->node, path.function, {0}};
    unsorted->nodes.items[id].total.calls += walk->total.calls;
    unsorted->nodes.items[id].total.exclusive += walk->total.exclusive;
    unsorted->nodes.items[id].total.inclusive += walk->repeated > 0 ? 0 : walk->total.inclusive;
    unsorted->nodes.items[id].total.is_recorded |= walk->total.is_recorded;
    /* However a call's time is divided among its callers, the sum is exact. */
    unsorted->nodes.items[id].total.is_estimated |=
        walk->total.is_estimated &&
        (walk->node != NONE || unsorted->trace->functions.items[path.function].throttled);
    unsorted->nodes.items[id].total.shares_calls |= walk->total.shares_calls && walk->node != NONE;
    walk->at = path.parent;
    walk->node = id;
    walk->repeated -= walk->repeated > 0;
}

struct tree tree_bottom_up(const struct calltree *calltree, const struct trace *trace,
                           double levels)
{
    struct unsorted_tree unsorted = {.trace = trace, .by_exclusive = true};
    ARRAY(struct caller_walk) walks = {0};
    struct map index = {0};

    for (uint32_t id = 0; id < calltree->paths.count; id++)
        *ARRAY_ADD(walks) = (struct caller_walk){id, NONE, repeated_levels(trace, id, levels),
                                                 calltree->paths.items[id]};
    /* Level by level, so that a tree that grows too large is cut at an even depth. */
    for (uint32_t level = 1; walks.count > 0 && unsorted.nodes.count <= MAX_PATHS; level++) {
        size_t left = 0;

        EACH (walk, walks) {
            add_caller(&unsorted, &index, walk);
            if (walk->at != NONE && level < levels)
                walks.items[left++] = *walk;
        }
        walks.count = left;
    }

    struct tree tree = lay_out(&unsorted);

    tree.is_cut = walks.count > 0;
    free(walks.items);
    map_free(&index);
    return tree;
}
