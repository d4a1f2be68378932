#include "tools/tprof/diagnosis/waits/sample_evidence.h"

#include "tools/tprof/diagnosis/waits/estimate.h"
#include "tools/tprof/topics/profile/sampled/placement.h"

#include <math.h>

struct reading {
    const struct mpi_run *run;
    const struct weight_plan *plan;
    struct placer placer;
    struct sample_evidence evidence;
};

struct thread_reading {
    struct reading *reading;
    uint32_t location; /* in the owner of the samples */
    struct cause_weights weights;
    size_t span; /* of the critical path: the first that is not over */
};

static void *begin(void *result, const struct cursor *at)
{
    struct reading *reading = result;
    const struct trace *owner = reading->run->trace;

    if (at->location->rank >= owner->rank_count)
        return NULL;

    const struct process *process = &owner->processes.items[at->location->rank];
    uint32_t location = process->first + at->location->thread;
    struct thread_reading *thread = location < process->end ? xcalloc(1, sizeof *thread) : NULL;

    if (thread != NULL)
        *thread =
            (struct thread_reading){reading, location, weights_of(reading->plan, location), 0};
    return thread;
}

static void add_sample(struct thread_reading *thread, struct sampled_sums *sums, uint32_t owner,
                       const struct cursor *at, const struct event *event, double weight)
{
    struct placer *placer = &thread->reading->placer;
    struct placement place =
        place_context(placer, event->sample.context, at->location->thread == 0);
    double seconds =
        at->trace->samplers.items[event->sample.sampler].period * (double)event->sample.count;
    const struct stack_end *end = &placer->stacks->ends[event->sample.context];
    uint32_t index = map_number(&sums->index, map_key(owner, place.path));

    if (index == sums->all.count)
        *ARRAY_ADD(sums->all) = (struct sampled_sum){owner, place.recorded, .path = place.path,
                                                     .is_in_leaf = end->is_in_leaf};
    sums->all.items[index].seconds += seconds * weight;
    sums->all.items[index].count++;
    if (end->state != SAMPLES_ASLEEP)
        sums->all.items[index].squares += pow(seconds * weight, 2);
}

static bool is_starved(const struct thread_reading *thread, const struct event *event)
{
    return thread->reading->placer.stacks->ends[event->sample.context].state == SAMPLES_STARVED;
}

static bool is_in_window(const struct thread_reading *thread, const struct cursor *at)
{
    return time_in_window(thread->reading->run, at->location->rank, at->time, at->time + 1) > 0;
}

/* How much time of the view this moment stands for, which in a long run is more than itself. */
static double weight_at(const struct thread_reading *thread, const struct cursor *at)
{
    const uint64_t ticks = 1024;

    return (double)weighted_time(thread->reading->run, at->location->rank, at->time,
                                 at->time + ticks) /
           (double)ticks;
}

static void see_single_sample(void *state, const struct cursor *at, const struct event *event)
{
    struct thread_reading *thread = state;
    struct sample_evidence *evidence = &thread->reading->evidence;
    const struct spans *critical = &thread->reading->run->waits.critical[thread->location];

    while (weights_change_by(&thread->weights, at->time))
        weights_advance(&thread->weights);
    EACH (open, thread->weights.open)
        if (!is_starved(thread, event))
            add_sample(thread, &evidence->excesses, open->cause, at, event, open->weight);
    while (thread->span < critical->count && critical->items[thread->span].end <= at->time)
        thread->span++;
    if (thread->span < critical->count && critical->items[thread->span].begin <= at->time)
        add_sample(thread, &evidence->critical, thread->location, at, event, weight_at(thread, at));
}

static void see_any_sample(void *state, const struct cursor *at, const struct event *event)
{
    struct thread_reading *thread = state;
    struct sample_evidence *evidence = &thread->reading->evidence;

    if (!at->is_summed && !is_in_window(thread, at))
        return;
    add_sample(thread, &evidence->totals, thread->location, at, event, 1);
    if (!is_starved(thread, event))
        add_sample(thread, &evidence->work, thread->location, at, event, 1);
}

static void end_thread(void *result, void *state, const struct cursor *at)
{
    (void)result, (void)at;
    free(((struct thread_reading *)state)->weights.open.items);
    free(state);
}

#define SEES_SAMPLES                                                                               \
    .events = EVENTS_SAMPLES, .sees_all = true, .in_order = true, .begin = begin,                  \
    .merge = end_thread
static const struct analysis single_samples = {SEES_SAMPLES, .reads = READS_EVENTS,
                                               .event = see_single_sample};
static const struct analysis all_samples = {SEES_SAMPLES, .event = see_any_sample};

static int by_owner(const void *left, const void *right, void *trace)
{
    const struct sampled_sum *a = left, *b = right;

    return COMPARE(a->owner, b->owner) ?: COMPARE(a->recorded, b->recorded) ?:
           COMPARE(b->seconds, a->seconds) ?: trace_compare_paths(trace, a->path, b->path);
}

static void order(struct sampled_sums *sums, const struct trace *trace)
{
    SORT_WITH(sums->all, by_owner, trace);
    for (uint32_t i = sums->all.count; i-- > 0;) {
        const struct sampled_sum *sum = &sums->all.items[i];

        map_set(&sums->index, map_key(sum->owner, sum->path), i);
        map_set(&sums->first, map_key(sum->owner, sum->recorded), i);
    }
}

struct sample_evidence read_evidence(const struct mpi_run *run, const struct stacks *stacks,
                                     const struct weight_plan *plan)
{
    struct reading reading = {run, plan, .placer = placer_new(run->trace, stacks)};

    trace_want_into(stacks->trace, &single_samples, &reading);
    trace_want_into(stacks->trace, &all_samples, &reading);
    trace_read(stacks->trace);
    placer_free(&reading.placer);
    order(&reading.evidence.excesses, run->trace);
    order(&reading.evidence.work, run->trace);
    order(&reading.evidence.totals, run->trace);
    order(&reading.evidence.critical, run->trace);
    return reading.evidence;
}

static void sums_free(struct sampled_sums *sums)
{
    map_free(&sums->index);
    map_free(&sums->first);
    free(sums->all.items);
}

void evidence_free(struct sample_evidence *evidence)
{
    sums_free(&evidence->excesses);
    sums_free(&evidence->work);
    sums_free(&evidence->totals);
    sums_free(&evidence->critical);
}

struct sum_range sums_on(const struct sampled_sums *sums, uint32_t owner, uint32_t recorded)
{
    size_t first = map_get(&sums->first, map_key(owner, recorded));
    struct sum_range range = {.items = first != NONE ? &sums->all.items[first] : NULL};

    for (size_t i = first; i < sums->all.count && sums->all.items[i].owner == owner &&
                           sums->all.items[i].recorded == recorded;
         i++) {
        range.count++;
        range.seconds += sums->all.items[i].seconds;
        range.samples += sums->all.items[i].count;
    }
    return range;
}

double seconds_at(const struct sampled_sums *sums, uint32_t owner, uint32_t path)
{
    uint32_t index = map_get(&sums->index, map_key(owner, path));

    return index != NONE ? sums->all.items[index].seconds : 0;
}
