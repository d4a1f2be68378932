#include "tools/tprof/diagnosis/hang/own_code.h"

#include "common/base/sort.h"
#include "tools/tprof/diagnosis/hang/standings.h"
#include "tools/tprof/topics/profile/sampled/stacks.h"

#include <math.h>
#include <string.h>

static void *create_io(const struct trace *trace)
{
    return xcalloc(trace->processes.count, sizeof(double));
}

static void *begin_io(void *result, const struct cursor *at)
{
    (void)result;
    (void)at;
    return xcalloc(1, sizeof(uint64_t));
}

static void see_io(void *local, const struct cursor *at, const struct event *event)
{
    if (event->kind == EVENT_IO_COMPLETE && event->io.bytes != 0 && event->io.bytes != UINT64_MAX)
        *(uint64_t *)local = at->time;
}

static void merge_io(void *result, void *local, const struct cursor *at)
{
    double *last = (double *)result + at->location->process;

    *last = fmax(*last, trace_seconds(at->trace, (double)*(uint64_t *)local));
    free(local);
}

const struct analysis last_io_analysis = {.reads = READS_EVENTS,
                                          .events = EVENTS_IO,
                                          .sees_all = true,
                                          .create = create_io,
                                          .begin = begin_io,
                                          .event = see_io,
                                          .merge = merge_io,
                                          .destroy = free};

struct last_samples {
    const struct trace *owner; /* of the samples */
    const struct stacks *stacks;
    uint32_t *functions;
};

struct thread_counts {
    const struct stacks *stacks;
    uint32_t location; /* of the owner */
    uint64_t since;
    struct map counts; /* by function */
    uint32_t most;     /* the function with the highest */
};

/* A thread that has made no MPI call counts from its main thread's last. */
static void *begin_samples(void *result, const struct cursor *at)
{
    const struct last_samples *last = result;
    const struct trace *owner = last->owner;

    if (at->location->rank >= owner->rank_count)
        return NULL;

    const struct process *process = &owner->processes.items[at->location->rank];
    const struct location *locations = owner->locations.items;

    for (uint32_t i = process->first; i < process->end; i++) {
        if (locations[i].id != at->location->id)
            continue;

        double since = standing_since(&locations[i]) ?: standing_since(&locations[process->first]);
        struct thread_counts counts = {last->stacks, i, trace_ticks(owner, since), .most = NONE};

        return xmemdup(&counts, sizeof counts);
    }
    return NULL;
}

static uint32_t own_function(const struct stacks *stacks, uint32_t leaf)
{
    EACH_FRAME (frame, stacks, leaf, false) {
        const struct routine *routine = stacks_routine(stacks, frame);

        if (routine->library == LIBRARY_NONE && !routine->is_tracer && !routine->is_artificial)
            return routine->function;
    }
    return NONE;
}

static void see_sample(void *local, const struct cursor *at, const struct event *event)
{
    struct thread_counts *thread = local;
    uint32_t function =
        at->time > thread->since
            ? own_function(thread->stacks, thread->stacks->ends[event->sample.context].node)
            : NONE;

    if (function == NONE)
        return;

    uint32_t count = map_get(&thread->counts, function);

    count = count != MAP_ABSENT ? count + 1 : 1;
    map_set(&thread->counts, function, count);
    if (thread->most == NONE || count >= map_get(&thread->counts, thread->most))
        thread->most = function;
}

static void merge_samples(void *result, void *local, const struct cursor *at)
{
    struct thread_counts *thread = local;

    (void)at;
    ((struct last_samples *)result)->functions[thread->location] = thread->most;
    map_free(&thread->counts);
    free(thread);
}

static void *create_samples(const struct trace *trace)
{
    (void)trace;
    return xcalloc(1, sizeof(struct last_samples));
}

static void destroy_samples(void *result)
{
    free(((struct last_samples *)result)->functions);
    free(result);
}

const uint32_t *last_sampled_functions(struct trace *trace)
{
    static const struct analysis ANALYSIS = {.reads = READS_EVENTS,
                                             .events = EVENTS_SAMPLES,
                                             .sees_all = true,
                                             .create = create_samples,
                                             .begin = begin_samples,
                                             .event = see_sample,
                                             .merge = merge_samples,
                                             .destroy = destroy_samples};
    const struct stacks *stacks = stacks_with_calls(trace);

    if (stacks == NULL)
        return NULL;

    struct last_samples *last = trace_want(stacks->trace, &ANALYSIS);
    size_t count = trace->locations.count;

    if (last->functions == NULL) {
        *last = (struct last_samples){trace, stacks, xcalloc(count, sizeof(uint32_t))};
        memset(last->functions, 0xff, count * sizeof(uint32_t));
        trace_read(stacks->trace);
    }
    return last->functions;
}
