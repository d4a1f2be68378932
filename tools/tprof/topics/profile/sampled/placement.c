#include "tools/tprof/topics/profile/sampled/placement.h"

#include "common/base/sort.h"

#include <string.h>

/* One sample on its way into the tree. */
struct weaver {
    struct placer *placer;
    size_t left; /* the nodes that are not yet placed; the placer has them innermost first */
    size_t depth;
    uint32_t merged, recorded;
    size_t body; /* `left` at the latest construct that has an outlined body */
};

static void descend(struct weaver *weaver, uint32_t function)
{
    const struct trace *trace = weaver->placer->trace;

    if (weaver->depth < MAX_PATH_DEPTH)
        weaver->depth++;
    else
        weaver->merged = trace_path(trace, weaver->merged).parent;
    weaver->merged = trace_path_below(trace, weaver->merged, function);
}

static uint32_t node_ahead(const struct weaver *weaver, size_t steps)
{
    return weaver->placer->nodes.items[weaver->left - 1 - steps];
}

static void place_nodes(struct weaver *weaver, size_t count)
{
    for (; count > 0; count--, weaver->left--)
        descend(weaver, stacks_routine(weaver->placer->stacks, node_ahead(weaver, 0))->function);
}

/* A construct is named as in "omp loop solve@grid.c:12" or "omp loop solve+0x1c". */
static bool is_written_in(const struct region *construct, const struct routine *routine)
{
    const char *found = strstr(construct->name, routine->bare_name);

    return found != NULL && found > construct->name && found[-1] == ' ' &&
           strchr("@+", found[strlen(routine->bare_name)]) != NULL;
}

static bool has_outlined_body(const struct region *region)
{
    return region->role == OTF2_REGION_ROLE_PARALLEL || region->role == OTF2_REGION_ROLE_TASK ||
           region->role == OTF2_REGION_ROLE_TASK_UNTIED;
}

static bool runs_tasks(const struct region *region)
{
    return region->role == OTF2_REGION_ROLE_BARRIER ||
           region->role == OTF2_REGION_ROLE_IMPLICIT_BARRIER ||
           region->role == OTF2_REGION_ROLE_TASK_WAIT ||
           region->role == OTF2_REGION_ROLE_TASK_CREATE;
}

/* How many nodes lie before the runtime's next frame or the next body that it has called. */
static size_t nodes_before_body(const struct weaver *weaver)
{
    const struct stacks *stacks = weaver->placer->stacks;
    size_t count = weaver->left > 0 && weaver->left == weaver->body;

    while (count < weaver->left && !stacks->nodes.items[node_ahead(weaver, count)].is_outlined &&
           stacks_routine(stacks, node_ahead(weaver, count))->library != LIBRARY_OPENMP)
        count++;
    return count;
}

/* Places the frames that lie between the previous recorded call and this one, which has frames or
 * calls below it. An instrumented function or an MPI call stands for its own frame. */
static void place_callers(struct weaver *weaver, const struct region *region)
{
    bool is_construct = region->paradigm == OTF2_PARADIGM_OPENMP;

    if (is_construct && (has_outlined_body(region) || runs_tasks(region))) {
        place_nodes(weaver, nodes_before_body(weaver));
        weaver->body = has_outlined_body(region) ? weaver->left : weaver->body;
        return;
    }
    for (size_t i = 0; i < weaver->left; i++) {
        const struct routine *routine =
            stacks_routine(weaver->placer->stacks, node_ahead(weaver, i));

        if ((region->paradigm == OTF2_PARADIGM_COMPILER &&
             strcmp(routine->bare_name, region->name) == 0) ||
            (region->paradigm == OTF2_PARADIGM_MPI && routine->library == LIBRARY_MPI)) {
            place_nodes(weaver, i);
            weaver->left--;
            return;
        }
        if (is_construct && is_written_in(region, routine)) {
            place_nodes(weaver, i + 1);
            return;
        }
    }
    if (!is_construct && is_leaf_call(&weaver->placer->trace->functions.items[region->function]))
        place_nodes(weaver, weaver->left);
}

static void place_call(struct weaver *weaver, uint32_t function)
{
    struct placer *placer = weaver->placer;

    descend(weaver, function);
    weaver->recorded = trace_path_below(placer->trace, weaver->recorded, function);
    *ARRAY_ADD(placer->calls) = (struct placed_call){weaver->recorded, NONE, weaver->merged};
}

static void place_open_call(struct weaver *weaver, const struct region *region, bool is_end)
{
    if (is_end)
        place_nodes(weaver, weaver->left);
    else
        place_callers(weaver, region);
    place_call(weaver, region->function);
}

static bool is_open_call(const struct trace *trace, const struct property *property)
{
    return strcmp(property->name, PROPERTY_OPEN_CALL) == 0 &&
           property->index < trace->regions.count;
}

static struct placement weave(struct placer *placer, uint32_t context, bool has_root)
{
    const struct trace *trace = placer->trace;
    const struct stack_end *end = &placer->stacks->ends[context];
    const struct properties *properties =
        &placer->stacks->trace->contexts.items[context].properties;
    size_t first = placer->calls.count, calls_left = 0;

    EACH (property, *properties)
        calls_left += is_open_call(trace, property);
    placer->nodes.count = 0;
    EACH_FRAME (node, placer->stacks, end->is_in_leaf ? end->callers : end->node, false)
        *ARRAY_ADD(placer->nodes) = node;

    struct weaver weaver = {placer, placer->nodes.count, 0, NONE, NONE, SIZE_MAX};

    if (has_root && placer->root != NONE)
        place_call(&weaver, placer->root);
    EACH (property, *properties) {
        if (is_open_call(trace, property) && placer->calls.count - first < MAX_PATH_DEPTH)
            place_open_call(&weaver, &trace->regions.items[property->index],
                            --calls_left == 0 && end->is_in_leaf);
        else if (strcmp(property->name, PROPERTY_OPEN_CALL_SITE) == 0 &&
                 placer->calls.count > first)
            placer->calls.items[placer->calls.count - 1].site = property->index;
    }
    place_nodes(&weaver, weaver.left);
    return (struct placement){weaver.merged, weaver.recorded, first, placer->calls.count};
}

struct placement place_context(struct placer *placer, uint32_t context, bool has_root)
{
    uint32_t index = map_number(&placer->index, map_key(has_root, context));

    if (index == placer->placements.count) {
        struct placement placement = weave(placer, context, has_root);

        *ARRAY_ADD(placer->placements) = placement;
    }
    return placer->placements.items[index];
}

struct placer placer_new(const struct trace *trace, const struct stacks *stacks)
{
    struct placer placer = {trace, stacks, .root = NONE};

    for (uint32_t i = trace->functions.count; i-- > 0;)
        placer.root = is_root(&trace->functions.items[i]) ? i : placer.root;
    return placer;
}

void placer_free(struct placer *placer)
{
    map_free(&placer->index);
    free(placer->placements.items);
    free(placer->calls.items);
    free(placer->nodes.items);
}
