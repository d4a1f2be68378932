#include "tools/tprof/topics/hotspots/stacks.h"

#include "common/base/map.h"
#include "common/base/sort.h"

#include <string.h>

struct builder {
    struct stacks *stacks;
    struct intern keys;
    ARRAY(uint32_t) routines; /* for each key */
};

/* The routine that has this key, or NONE for a new one, which the caller then sets. */
static uint32_t *routine_slot(struct builder *builder, const char *name, const char *module,
                              const char *file)
{
    /* The trace keeps equal texts at one address. */
    const char *key[] = {name, module, file};
    bool is_new;
    uint32_t id = intern(&builder->keys, key, sizeof key, &is_new);

    if (is_new)
        *ARRAY_ADD(builder->routines) = NONE;
    return &builder->routines.items[id];
}

static bool are_other_files(const char *a, const char *b)
{
    return *a != '\0' && *b != '\0' && strcmp(basename(a), basename(b)) != 0;
}

/* A compiler's clones and outlined parts count as their function. Static functions of one name in
 * different files stay apart. */
static uint32_t routine_of(struct builder *builder, uint32_t index, const char *module)
{
    struct stacks *stacks = builder->stacks;
    const struct region *region = &stacks->trace->regions.items[index];
    uint32_t *slot = routine_slot(builder, region->name, module, NULL);

    if (*slot != NONE && are_other_files(stacks->routines.items[*slot].file, region->file))
        slot = routine_slot(builder, region->name, module, region->file);
    if (*slot == NONE) {
        *slot = stacks->routines.count;
        *ARRAY_ADD(stacks->routines) =
            (struct routine){.name = region->name,
                             .module = module,
                             .file = "",
                             .is_artificial = region->role == OTF2_REGION_ROLE_ARTIFICIAL,
                             .is_tracer = strcmp(region->name, "[tprof]") == 0};
    }

    struct routine *routine = &stacks->routines.items[*slot];

    if (region->line > 0 && (routine->line == 0 || region->line < routine->line)) {
        routine->file = region->file;
        routine->line = region->line;
    }
    return *slot;
}

static uint32_t add_node(struct stacks *stacks, struct stack_node node)
{
    *ARRAY_ADD(stacks->nodes) = node;
    return stacks->nodes.count - 1;
}

/* Returns its innermost node. */
static uint32_t add_context(struct builder *builder, const struct context *context)
{
    struct stacks *stacks = builder->stacks;
    const struct trace *trace = stacks->trace;
    uint32_t node = context->parent != NONE ? stacks->leaves[context->parent] : NONE;
    const char *module = property_text(&context->properties, PROPERTY_MODULE);

    if (module == NULL)
        module =
            node != NONE ? stacks->routines.items[stacks->nodes.items[node].routine].module : "";
    node = add_node(stacks, (struct stack_node){node, routine_of(builder, context->region, module),
                                                context->site, false, 0});
    EACH (property, context->properties)
        if (strcmp(property->name, PROPERTY_INLINED) == 0 && property->index < trace->regions.count)
            node = add_node(stacks,
                            (struct stack_node){node, routine_of(builder, property->index, module),
                                                NONE, true, 0});
        else if (strcmp(property->name, PROPERTY_INLINED_LINE) == 0 &&
                 property->index < trace->sites.count)
            stacks->nodes.items[node].site = property->index;
    return node;
}

static void *create(const struct trace *trace)
{
    struct stacks *stacks = xcalloc(1, sizeof *stacks);
    struct builder builder = {.stacks = stacks};

    stacks->trace = (struct trace *)trace;
    stacks->interval = trace->samplers.items[0].period;
    stacks->leaves = xcalloc(trace->contexts.count, sizeof *stacks->leaves);
    for (size_t i = 0; i < trace->contexts.count; i++)
        stacks->leaves[i] = add_context(&builder, &trace->contexts.items[i]);
    intern_free(&builder.keys);
    free(builder.routines.items);
    return stacks;
}

struct thread_samples {
    const struct stacks *stacks;
    struct map hit_of; /* by context */
    struct sampled_thread thread;
    uint64_t samples;
    double tracer_seconds;
};

static void *begin(void *result, const struct cursor *at)
{
    struct thread_samples *local = xcalloc(1, sizeof *local);

    local->stacks = result;
    local->thread.location = at->index;
    return local;
}

static void count_sample(void *state, const struct cursor *at, const struct event *event)
{
    struct thread_samples *local = state;
    const struct sampler *sampler = &at->trace->samplers.items[event->sample.sampler];
    const struct stacks *stacks = local->stacks;
    uint32_t node = stacks->leaves[event->sample.context];
    double seconds = sampler->period * (double)event->sample.count;

    if (!sampler->counts_time)
        return;
    if (stacks->routines.items[stacks->nodes.items[node].routine].is_tracer) {
        local->tracer_seconds += seconds;
        return;
    }

    uint32_t hit = map_number(&local->hit_of, event->sample.context);

    if (hit == local->thread.hits.count)
        ARRAY_ADD(local->thread.hits)->node = node;
    local->thread.hits.items[hit].seconds += seconds;
    local->thread.seconds += seconds;
    local->samples += event->sample.count;
}

static void merge(void *result, void *state, const struct cursor *at)
{
    struct stacks *stacks = result;
    struct thread_samples *local = state;

    (void)at;
    EACH (hit, local->thread.hits)
        stacks->nodes.items[hit->node].self += hit->seconds;
    stacks->samples += local->samples;
    stacks->tracer_seconds += local->tracer_seconds;
    stacks->seconds += local->thread.seconds;
    if (local->samples > 0)
        *ARRAY_ADD(stacks->threads) = local->thread;
    map_free(&local->hit_of);
    free(local);
}

static void destroy(void *result)
{
    struct stacks *stacks = result;

    EACH (thread, stacks->threads)
        free(thread->hits.items);
    free(stacks->threads.items);
    free(stacks->routines.items);
    free(stacks->nodes.items);
    free(stacks->leaves);
    free(stacks);
}

static const struct analysis stacks_analysis = {.events = EVENTS_SAMPLES,
                                                .create = create,
                                                .begin = begin,
                                                .event = count_sample,
                                                .merge = merge,
                                                .destroy = destroy};

const struct stacks *stacks_of(struct trace *trace)
{
    /* Another tool's trace has its samples among its events. */
    struct trace *samples = trace->samplers.count > 0 ? trace : trace_samples(trace);

    return samples != NULL && samples->samplers.count > 0 ? trace_result(samples, &stacks_analysis)
                                                          : NULL;
}
