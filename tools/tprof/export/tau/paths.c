#include "tools/tprof/export/tau/paths.h"

#include "common/base/sort.h"
#include "tools/tprof/topics/profile/sampled/functions.h"
#include "tools/tprof/topics/profile/sampled/placement.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Reading */

struct recorded_path {
    uint32_t path;
    uint64_t calls, exclusive;
};

struct thread_paths {
    struct map index;
    ARRAY(struct recorded_path) paths;
};

struct tau_paths {
    ARRAY(struct thread_paths) threads; /* by location */
    bool *has_caller;                   /* for each function: on any thread */
};

static void *create(const struct trace *trace)
{
    struct tau_paths *all = xcalloc(1, sizeof *all);

    ARRAY_RESERVE(all->threads, trace->locations.count);
    all->threads.count = trace->locations.count;
    return all;
}

static void *begin(void *result, const struct cursor *at)
{
    return &((struct tau_paths *)result)->threads.items[at->index];
}

static void leave(void *local, const struct cursor *at, const struct frame *frame)
{
    struct thread_paths *thread = local;
    uint32_t index = map_number(&thread->index, frame->path);

    if (index == thread->paths.count)
        ARRAY_ADD(thread->paths)->path = frame->path;
    thread->paths.items[index].calls += frame->calls;
    thread->paths.items[index].exclusive += at->time - frame->enter - frame->children;
}

static void finish(void *result, const struct trace *trace)
{
    struct tau_paths *all = result;

    all->has_caller = xcalloc(trace->functions.count, sizeof *all->has_caller);
    EACH (thread, all->threads)
        EACH (row, thread->paths) {
            struct path step = trace_path(trace, row->path);

            all->has_caller[step.function] |= step.parent != NONE;
        }
}

static void destroy(void *result)
{
    struct tau_paths *all = result;

    EACH (thread, all->threads) {
        map_free(&thread->index);
        free(thread->paths.items);
    }
    free(all->threads.items);
    free(all->has_caller);
    free(all);
}

const struct analysis tau_paths_analysis = {.needs_paths = true,
                                            .create = create,
                                            .begin = begin,
                                            .leave = leave,
                                            .finish = finish,
                                            .destroy = destroy};

/* One thread's tree */

/* As in TAU, samples hang below the call that was open, and leave its times as they are. */
enum node_kind {
    NODE_THREAD,
    NODE_CALL,
    NODE_FRAME, /* a sampled caller */
    NODE_SAMPLE,
};

struct node {
    struct node_key {
        uint32_t parent; /* a lower index; NONE for node 0, which is the thread */
        uint32_t function, kind;
    } key;
    uint64_t calls, subrs;
    long double exclusive, inclusive; /* microseconds */
    char *name;                       /* of its whole path; NULL if it has no row */
};

struct thread_tree {
    const struct trace *trace;
    struct intern keys;
    ARRAY(struct node) nodes;
    struct map by_path; /* the node of each recorded path */
};

static uint32_t node_below(struct thread_tree *tree, uint32_t parent, uint32_t function,
                           enum node_kind kind)
{
    struct node_key key = {parent, function, kind};
    uint32_t index = intern(&tree->keys, &key, sizeof key, NULL);

    if (index == tree->nodes.count)
        *ARRAY_ADD(tree->nodes) = (struct node){.key = key};
    return index;
}

static uint32_t node_of_path(struct thread_tree *tree, uint32_t path)
{
    uint32_t index = path != NONE ? map_get(&tree->by_path, path) : 0;

    if (index == MAP_ABSENT) {
        struct path step = trace_path(tree->trace, path);

        index = node_below(tree, node_of_path(tree, step.parent), step.function, NODE_CALL);
        map_set(&tree->by_path, path, index);
    }
    return index;
}

static void add_calls(struct thread_tree *tree, const struct thread_paths *thread)
{
    EACH (row, thread->paths) {
        uint32_t index = node_of_path(tree, row->path);
        struct node *node = &tree->nodes.items[index];

        node->calls = row->calls;
        node->exclusive = row->exclusive * 1e6L / tree->trace->ticks_per_second;
    }
}

/* The node of a sample's innermost open call that the thread's events have too. */
static uint32_t node_of_open_call(const struct thread_tree *tree, uint32_t path)
{
    while (path != NONE && map_get(&tree->by_path, path) == MAP_ABSENT)
        path = trace_path(tree->trace, path).parent;
    return path != NONE ? map_get(&tree->by_path, path) : 0;
}

/* Adds the sampled callers that lie between the paths `above` and `path` of the one tree. */
static uint32_t add_frames(struct thread_tree *tree, uint32_t node, uint32_t above, uint32_t path)
{
    if (path == NONE || path == above)
        return node;

    struct path step = trace_path(tree->trace, path);

    return node_below(tree, add_frames(tree, node, above, step.parent), step.function, NODE_FRAME);
}

/* The samples are those of the flat profile, with the same seconds. */
static void add_samples(struct thread_tree *tree, const struct stacks *stacks,
                        const struct thread_profile *profile)
{
    struct thread_division thread = divide_thread(tree->trace, stacks, profile);
    struct placer placer = placer_new(tree->trace, stacks);
    bool has_root = tree->trace->locations.items[profile->location].thread == 0;

    for (size_t i = 0; i < hit_count(thread.samples); i++) {
        const struct hit *hit = hit_at(thread.samples, i);
        uint32_t call = hit_call(&thread, hit);
        uint32_t function = stacks_routine(stacks, hit->node)->function;
        double seconds = division_seconds(&thread.division, call, stacks, hit);

        if (seconds == 0 || function == call || stacks->ends[hit->context].is_in_leaf)
            continue;

        struct placement at = place_context(&placer, hit->context, has_root);
        uint32_t above =
            at.end_call > at.first_call ? placer.calls.items[at.end_call - 1].merged : NONE;
        uint32_t node = node_of_open_call(tree, at.recorded);

        if (at.path != NONE && at.path != above)
            node = add_frames(tree, node, above, trace_path(tree->trace, at.path).parent);
        node = node_below(tree, node, function, NODE_SAMPLE);
        tree->nodes.items[node].exclusive += seconds * 1e6;
    }
    placer_free(&placer);
    division_free(&thread.division);
}

static bool is_sampled(const struct node *node)
{
    return node->key.kind >= NODE_FRAME;
}

static void add_up(struct thread_tree *tree)
{
    for (size_t i = tree->nodes.count; i-- > 1;) {
        struct node *node = &tree->nodes.items[i], *parent = &tree->nodes.items[node->key.parent];

        node->inclusive += node->exclusive;
        parent->subrs += node->calls;
        if (!is_sampled(node) || parent->key.kind != NODE_CALL)
            parent->inclusive += node->inclusive;
    }
}

/* ParaProf shows a root with the figures of its flat row, and only if it has children. It also
 * takes a path that ends another one for a copy of that. So a thread's own root serves only if it
 * is alone and nothing calls it. */
static bool has_own_root(const struct thread_tree *tree, const bool *has_caller)
{
    size_t roots = 0;

    EACH (node, tree->nodes)
        roots += node->key.parent == 0;
    return roots == 1 && tree->nodes.count > 2 && tree->nodes.items[1].key.kind == NODE_CALL &&
           !has_caller[tree->nodes.items[1].key.function];
}

/* Rows */

static char *own_name(const struct trace *trace, const struct node *node)
{
    const struct function *function = &trace->functions.items[node->key.function];

    return !is_sampled(node) ? tau_name("", function->label)
                             : tau_name(node->key.kind == NODE_FRAME ? "[UNWIND] " : SAMPLE_PREFIX,
                                        function->name);
}

/* The counts are as in the flat rows: at least 1, and for samples their milliseconds. */
static void add_row(tau_lines *lines, const struct trace *trace, const struct node *node)
{
    static const char *const groups[] = {"TAU_DEFAULT", "TAU_DEFAULT", "TAU_UNWIND", "TAU_SAMPLE"};
    bool is_mpi = node->key.kind == NODE_CALL &&
                  trace->functions.items[node->key.function].paradigm == OTF2_PARADIGM_MPI;
    double exclusive = (double)node->exclusive, inclusive = (double)node->inclusive;
    double calls = is_sampled(node) ? rint(inclusive / 1e3) : (double)node->calls;

    *ARRAY_ADD(*lines) = xasprintf(
        "\"%s\" %.0f %" PRIu64 " %.16G %.16G 0 GROUP=\"%s | TAU_CALLPATH\"", node->name,
        fmax(1, calls), node->subrs, is_sampled(node) ? rint(exclusive) : exclusive,
        is_sampled(node) ? rint(inclusive) : inclusive, is_mpi ? "MPI" : groups[node->key.kind]);
}

static void add_path_rows(tau_lines *lines, struct thread_tree *tree, bool has_thread_root)
{
    struct node *nodes = tree->nodes.items;

    if (has_thread_root) {
        nodes->name = xstrdup(TAU_THREAD_ROOT);
        add_row(lines, tree->trace, nodes);
    } else {
        nodes[1].name = own_name(tree->trace, &nodes[1]);
    }
    for (size_t i = has_thread_root ? 1 : 2; i < tree->nodes.count; i++) {
        const char *above = nodes[nodes[i].key.parent].name;
        char *name = own_name(tree->trace, &nodes[i]);

        if (above != NULL && strlen(above) + strlen(name) < TAU_MAX_NAME) {
            nodes[i].name = xasprintf("%s" TAU_ARROW "%s", above, name);
            add_row(lines, tree->trace, &nodes[i]);
        }
        free(name);
    }
}

static bool is_in_own_frame(const struct thread_tree *tree, const struct node *node)
{
    const struct node *above = &tree->nodes.items[node->key.parent];

    while (is_sampled(above) && above->key.function != node->key.function)
        above = &tree->nodes.items[above->key.parent];
    return is_sampled(above);
}

/* ParaProf wants a flat row for each name in a path. */
static void add_frame_rows(tau_lines *lines, const struct thread_tree *tree)
{
    struct node *flat = xcalloc(tree->nodes.count, sizeof *flat);
    struct map index = {0};

    EACH (node, tree->nodes) {
        if (node->key.kind != NODE_FRAME || is_in_own_frame(tree, node))
            continue;

        struct node *sum = &flat[map_number(&index, node->key.function)];

        sum->key = node->key;
        sum->inclusive += node->inclusive;
    }
    for (size_t i = 0; i < index.count; i++) {
        flat[i].name = own_name(tree->trace, &flat[i]);
        add_row(lines, tree->trace, &flat[i]);
        free(flat[i].name);
    }
    map_free(&index);
    free(flat);
}

void tau_add_paths(tau_lines *lines, struct trace *trace, const struct thread_profile *thread)
{
    const struct tau_paths *all = trace_result(trace, &tau_paths_analysis);
    const struct stacks *stacks = stacks_with_calls(trace);
    struct thread_tree tree = {.trace = trace};
    size_t first = lines->count;

    node_below(&tree, NONE, NONE, NODE_THREAD);
    add_calls(&tree, &all->threads.items[thread->location]);
    if (stacks != NULL)
        add_samples(&tree, stacks, thread);
    add_up(&tree);
    if (tree.nodes.count > 1)
        add_path_rows(lines, &tree, !has_own_root(&tree, all->has_caller));
    add_frame_rows(lines, &tree);
    tau_lines_sort(lines, first);
    EACH (node, tree.nodes)
        free(node->name);
    free(tree.nodes.items);
    intern_free(&tree.keys);
    map_free(&tree.by_path);
}
