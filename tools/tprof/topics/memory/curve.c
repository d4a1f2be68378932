#include "tools/tprof/topics/memory/curve.h"

#include <stdlib.h>
#include <string.h>

struct slice {
    bool is_used;
    struct heap_point highest, last;
};

struct slices {
    uint32_t gauge;
    struct slice all[HEAP_SLICES];
};

struct curves_state {
    struct heap_curves curves; /* first, so that a pointer to the state is one to the result */
    uint32_t gauge;
    size_t process_count;
    struct slices **of_process;
};

static void *create(const struct trace *trace)
{
    struct curves_state *state = xcalloc(1, sizeof *state);

    state->gauge = NONE;
    for (uint32_t i = 0; i < trace->metrics.count; i++) {
        if (strcmp(trace->metrics.items[i].name, "heap") == 0)
            state->gauge = i;
    }
    state->process_count = trace->processes.count;
    state->of_process = xcalloc(state->process_count, sizeof(struct slices *));
    state->curves.of_process = xcalloc(state->process_count, sizeof(struct heap_curve *));
    return state;
}

static void *begin(void *result, const struct cursor *at)
{
    const struct curves_state *state = result;
    struct slices *local = state->gauge != NONE ? xcalloc(1, sizeof *local) : NULL;

    (void)at;
    if (local != NULL)
        local->gauge = state->gauge;
    return local;
}

static void add_slice(struct slice *slice, struct slice other)
{
    if (!other.is_used)
        return;
    if (!slice->is_used || other.highest.bytes > slice->highest.bytes)
        slice->highest = other.highest;
    if (other.last.time >= slice->last.time)
        slice->last = other.last;
    slice->is_used = true;
}

static void on_event(void *local, const struct cursor *at, const struct event *event)
{
    struct slices *slices = local;
    double position = (double)at->time / ((double)at->trace->length + 1) * HEAP_SLICES;
    size_t slice = position < HEAP_SLICES ? (size_t)position : HEAP_SLICES - 1;

    for (uint32_t i = 0; i < event->metric.count; i++) {
        double bytes = event->metric.values[i];

        if (event->metric.members[i] == slices->gauge && bytes >= 0 && bytes < (double)INT64_MAX) {
            struct heap_point point = {at->time, (uint64_t)bytes};

            add_slice(&slices->all[slice], (struct slice){true, point, point});
        }
    }
}

/* The heap is the process's, but any of its threads may have recorded its size. */
static void merge(void *result, void *local, const struct cursor *at)
{
    struct slices **known = &((struct curves_state *)result)->of_process[at->location->process];
    struct slices *slices = local;

    if (*known == NULL) {
        *known = slices;
        return;
    }
    for (size_t i = 0; i < HEAP_SLICES; i++)
        add_slice(&(*known)->all[i], slices->all[i]);
    free(slices);
}

static struct heap_curve *curve_of(const struct slices *slices)
{
    struct heap_curve *curve = xcalloc(1, sizeof *curve);

    for (const struct slice *slice = slices->all; slice < slices->all + HEAP_SLICES; slice++) {
        if (slice->is_used)
            curve->points[curve->count++] = slice->highest;
        if (slice->is_used && slice->last.bytes != slice->highest.bytes)
            curve->points[curve->count++] = slice->last;
    }
    return curve;
}

static void finish(void *result, const struct trace *trace)
{
    struct curves_state *state = result;

    (void)trace;
    for (size_t i = 0; i < state->process_count; i++) {
        if (state->of_process[i] != NULL)
            state->curves.of_process[i] = curve_of(state->of_process[i]);
    }
}

static void destroy(void *result)
{
    struct curves_state *state = result;

    for (size_t i = 0; i < state->process_count; i++) {
        free(state->of_process[i]);
        free(state->curves.of_process[i]);
    }
    free(state->of_process);
    free(state->curves.of_process);
    free(state);
}

const struct analysis heap_analysis = {
    .events = EVENTS_METRICS,
    .create = create,
    .begin = begin,
    .event = on_event,
    .merge = merge,
    .finish = finish,
    .destroy = destroy,
};
