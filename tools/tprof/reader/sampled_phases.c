/* Finds when each process is in a function that only samples have seen. The time between two
 * samples is divided between them by their weights. In totals, the function gets its share of each
 * slice. */
#include "tools/tprof/reader/stream.h"
#include "tools/tprof/reader/totals.h"

#include <string.h>

/* The edges are uncertain by one sample, or by one slice. So most of the function's time must lie
 * in stretches of so many samples, or in slices of which it has so much. */
#define LEAST_SAMPLES 4
#define LEAST_SHARE 0.8

struct search {
    bool *has_function; /* for each context */
    size_t processes;
    struct intervals *of_process;
    double ticks, sure_ticks;
};

struct thread_search {
    struct search *search;
    struct intervals *found;
    struct interval open;  /* the stretch so far, or the slice */
    uint64_t samples;      /* in that stretch; 0 if there is none */
    uint64_t time, weight; /* of the previous sample; in totals, `weight` is that of the slice */
    uint64_t inside;       /* the function's part of the slice's weight */
};

static bool *mark_contexts(const struct trace *samples, uint32_t function)
{
    const struct region *regions = samples->regions.items;
    bool *marks = xcalloc(samples->contexts.count, sizeof *marks);

    for (size_t i = 0; i < samples->contexts.count; i++) {
        const struct context *context = &samples->contexts.items[i];

        marks[i] = regions[context->region].function == function ||
                   (context->parent != NONE && marks[context->parent]);
        EACH (property, context->properties)
            marks[i] |= strcmp(property->name, PROPERTY_INLINED) == 0 &&
                        property->index < samples->regions.count &&
                        regions[property->index].function == function;
    }
    return marks;
}

static void *begin(void *result, const struct cursor *at)
{
    struct search *search = result;

    if (at->location->rank >= search->processes)
        return NULL;

    struct thread_search *thread = xcalloc(1, sizeof *thread);

    thread->search = search;
    thread->found = &search->of_process[at->location->rank];
    return thread;
}

static void add_found(struct thread_search *thread, struct interval found, bool is_sure)
{
    *ARRAY_ADD(*thread->found) = found;
    thread->search->ticks += (double)(found.end - found.begin);
    thread->search->sure_ticks += is_sure ? (double)(found.end - found.begin) : 0;
}

static void end_stretch(struct thread_search *thread, uint64_t time)
{
    if (thread->samples > 0)
        add_found(thread, (struct interval){thread->open.begin, time, 0},
                  thread->samples >= LEAST_SAMPLES);
    thread->samples = 0;
}

static void see_sample(struct thread_search *thread, const struct cursor *at,
                       const struct event *event)
{
    double share = (double)thread->weight / (double)(thread->weight + event->sample.count);
    uint64_t edge = thread->weight > 0
                        ? thread->time + (uint64_t)(share * (double)(at->time - thread->time))
                        : at->time - (at->time > 0);

    if (!thread->search->has_function[event->sample.context]) {
        end_stretch(thread, edge);
    } else if (thread->samples == 0 || at->time > thread->time) {
        thread->open.begin = thread->samples == 0 ? edge : thread->open.begin;
        thread->samples++;
    }
    thread->time = at->time;
    thread->weight = event->sample.count;
}

static void end_slice(struct thread_search *thread)
{
    double share = thread->inside > 0 ? (double)thread->inside / (double)thread->weight : 0;
    uint64_t ticks = (uint64_t)(share * (double)(thread->open.end - thread->open.begin));

    if (ticks > 0)
        add_found(thread, (struct interval){thread->open.begin, thread->open.begin + ticks, 0},
                  share >= LEAST_SHARE);
    thread->inside = thread->weight = 0;
}

static void see_event(void *state, const struct cursor *at, const struct event *event)
{
    struct thread_search *thread = state;

    if (event->kind == EVENT_SLICE) {
        end_slice(thread);
        thread->open = (struct interval){event->slice.begin, event->slice.end, 0};
    } else if (event->kind == EVENT_SAMPLE && at->is_summed) {
        thread->weight += event->sample.count;
        thread->inside += thread->search->has_function[event->sample.context] * event->sample.count;
    } else if (event->kind == EVENT_SAMPLE) {
        see_sample(thread, at, event);
    } else if (event->kind == EVENT_GAP_BEGIN) {
        end_stretch(thread, at->time);
        thread->weight = 0;
    }
}

static void merge(void *result, void *state, const struct cursor *at)
{
    struct thread_search *thread = state;

    (void)result;
    if (at->is_summed)
        end_slice(thread);
    else
        end_stretch(thread, thread->time);
    free(thread);
}

#define SEARCH_ANALYSIS(source)                                                                    \
    {                                                                                              \
        .reads = (source), .events = EVENTS_SAMPLES | EVENTS_SUMS | EVENTS_PROGRAM,                \
        .sees_all = true, .in_order = true, .begin = begin, .event = see_event, .merge = merge     \
    }

bool find_sampled_phase(struct trace *trace, uint32_t function, struct intervals *in_events,
                        struct intervals *in_totals)
{
    static const struct analysis of_events = SEARCH_ANALYSIS(READS_EVENTS);
    static const struct analysis of_totals = SEARCH_ANALYSIS(READS_SLICES);
    struct trace *samples = trace_samples(trace);

    if (samples == NULL || samples->functions.count != trace->functions.count)
        return true;
    copy_view(samples, trace);

    bool *marks = mark_contexts(samples, function);
    struct search events = {marks, trace->processes.count, .of_process = in_events};
    struct search totals = {marks, trace->processes.count, .of_process = in_totals};
    const struct search *used = in_totals != NULL ? &totals : &events;

    trace_want_into(samples, &of_events, &events);
    if (in_totals != NULL)
        trace_want_into(samples, &of_totals, &totals);
    trace_read(samples);
    free(marks);
    return used->sure_ticks >= used->ticks / 2;
}
