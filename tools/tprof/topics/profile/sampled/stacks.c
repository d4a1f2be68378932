#include "tools/tprof/topics/profile/sampled/stacks.h"

#include "common/base/map.h"
#include "common/base/sort.h"
#include "tools/tprof/topics/profile/sampled/nodes.h"

static void *create(const struct trace *trace, enum library_view view)
{
    struct stacks *stacks = xcalloc(1, sizeof *stacks);

    stacks->trace = (struct trace *)trace;
    stacks->interval = trace->samplers.items[0].period;
    nodes_build(stacks, view);
    return stacks;
}

static void *create_closed(const struct trace *trace)
{
    return create(trace, LIBRARIES_CLOSED);
}

static void *create_open(const struct trace *trace)
{
    return create(trace, LIBRARIES_OPEN);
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
    const struct stack_end *end = &local->stacks->ends[event->sample.context];
    double seconds = sampler->period * (double)event->sample.count;
    bool is_running = end->state <= SAMPLES_IN_KERNEL;
    hit_array *hits = is_running && !end->is_tracer ? &local->thread.hits : &local->thread.others;
    uint32_t hit = map_get(&local->hit_of, event->sample.context);

    if (!sampler->counts_time)
        return;
    if (hit == NONE) {
        map_set(&local->hit_of, event->sample.context, hit = hits->count);
        *ARRAY_ADD(*hits) = (struct hit){end->node, event->sample.context, 0};
    }
    hits->items[hit].seconds += seconds;
    if (is_running && end->is_tracer) {
        local->tracer_seconds += seconds;
    } else if (is_running) {
        local->thread.seconds += seconds;
        local->samples += event->sample.count;
    }
}

static void merge(void *result, void *state, const struct cursor *at)
{
    struct stacks *stacks = result;
    struct thread_samples *local = state;

    EACH (hit, local->thread.hits) {
        stacks->nodes.items[hit->node].self += hit->seconds;
        if (stacks->ends[hit->context].state == SAMPLES_IN_KERNEL)
            stacks->nodes.items[hit->node].kernel += hit->seconds;
    }
    stacks->samples += local->samples;
    stacks->tracer_seconds += local->tracer_seconds;
    stacks->seconds += local->thread.seconds;
    if (local->hit_of.count > 0) {
        map_set(&stacks->thread_index, map_key(at->location->rank, at->location->thread),
                stacks->threads.count);
        *ARRAY_ADD(stacks->threads) = local->thread;
    }
    map_free(&local->hit_of);
    free(local);
}

static void destroy(void *result)
{
    struct stacks *stacks = result;

    EACH (thread, stacks->threads) {
        free(thread->hits.items);
        free(thread->others.items);
    }
    map_free(&stacks->thread_index);
    free(stacks->threads.items);
    free(stacks->routines.items);
    free(stacks->nodes.items);
    free(stacks->ends);
    free(stacks);
}

const struct stacks *stacks_of(struct trace *trace, enum library_view view)
{
#define READS_STACKS .events = EVENTS_SAMPLES, .begin = begin, .event = count_sample, .merge = merge
    static const struct analysis ANALYSES[] = {
        [LIBRARIES_CLOSED] = {READS_STACKS, .create = create_closed, .destroy = destroy},
        [LIBRARIES_OPEN] = {READS_STACKS, .create = create_open, .destroy = destroy}};
    /* Another tool's trace has its samples among its events. */
    struct trace *samples = trace->samplers.count > 0 ? trace : trace_samples(trace);

    return samples != NULL && samples->samplers.count > 0 ? trace_result(samples, &ANALYSES[view])
                                                          : NULL;
}

const struct stacks *stacks_with_calls(struct trace *trace)
{
    const struct trace *samples =
        trace_find_attribute(trace, ATTRIBUTE_PERIODS) != NONE ? trace_samples(trace) : NULL;

    if (samples == NULL || samples->regions.count != trace->regions.count ||
        samples->functions.count != trace->functions.count ||
        samples->sites.count != trace->sites.count)
        return NULL;

    const struct stacks *stacks = stacks_of(trace, LIBRARIES_CLOSED);

    for (size_t i = 0; stacks != NULL && i < stacks->trace->contexts.count; i++)
        if (stacks->ends[i].has_calls)
            return stacks;
    return NULL;
}

const struct sampled_thread *stacks_thread(const struct stacks *stacks,
                                           const struct location *location)
{
    static const struct sampled_thread EMPTY;
    uint32_t index = map_get(&stacks->thread_index, map_key(location->rank, location->thread));

    return index != NONE && location->kind == LOCATION_THREAD ? &stacks->threads.items[index]
                                                              : &EMPTY;
}
