#include "tools/tprof/topics/memory/curve.h"

#include "common/base/sort.h"
#include "common/format/memory.h"
#include "tools/tprof/topics/memory/in_phase.h"

#include <stdlib.h>
#include <string.h>

/* All sizes of one process, or those that one of its threads has recorded. */
struct heap_history {
    uint32_t gauge;
    uint64_t begin, end; /* the times of the process's first and last event */
    heap_points points;
    struct phase_totals phase;
};

struct curves_state {
    struct heap_curves curves; /* first, so that a pointer to the state is one to the result */
    uint32_t gauge;
    size_t process_count;
    struct heap_history *of_process;
};

static void *create(const struct trace *trace)
{
    struct curves_state *state = xcalloc(1, sizeof *state);

    state->gauge = NONE;
    for (uint32_t i = 0; i < trace->metrics.count; i++) {
        if (strcmp(trace->metrics.items[i].name, HEAP_GAUGE) == 0)
            state->gauge = i;
    }
    state->process_count = trace->processes.count;
    state->of_process = xcalloc(state->process_count, sizeof *state->of_process);
    state->curves.of_process = xcalloc(state->process_count, sizeof(struct heap_curve *));
    return state;
}

static const char *listed_sizes(const struct trace *trace, size_t process)
{
    return property_text(&trace->processes.items[process].properties, PROPERTY_HEAP_SIZES);
}

/* The gauge is used only for a process that has no list of its sizes, which is more exact. The
 * events are read in either case, since they tell when the process began and ended. Totals are
 * needed only for a phase: the list covers the gaps too. */
static void *begin(void *result, const struct cursor *at)
{
    const struct curves_state *state = result;
    bool is_listed = listed_sizes(at->trace, at->location->process) != NULL;
    struct heap_history *local;

    if ((state->gauge == NONE && !is_listed) ||
        !at->trace->processes.items[at->location->process].selected ||
        (at->is_summed && at->trace->view.phase == NULL))
        return NULL;
    local = xcalloc(1, sizeof *local);
    local->gauge = is_listed ? NONE : state->gauge;
    return local;
}

static void on_event(void *local, const struct cursor *at, const struct event *event)
{
    struct heap_history *history = local;

    phase_totals_see(&history->phase, event);
    for (uint32_t i = 0; event->kind == EVENT_METRIC && i < event->metric.count; i++) {
        double bytes = event->metric.values[i];

        if (event->metric.members[i] == history->gauge && bytes >= 0 && bytes < (double)INT64_MAX)
            *ARRAY_ADD(history->points) = (struct heap_point){at->time, (uint64_t)bytes};
    }
}

/* The heap is the process's, but any of its threads may have recorded its size. */
static void merge(void *result, void *local, const struct cursor *at)
{
    struct heap_history *all = &((struct curves_state *)result)->of_process[at->location->process];
    struct heap_history *history = local;

    EACH (point, history->points)
        *ARRAY_ADD(all->points) = *point;
    phase_totals_merge(&all->phase, &history->phase);
    free(history->points.items);
    free(history);
}

/* Of two sizes with one time, the recorder writes the higher first. */
static int by_time(const void *left, const void *right)
{
    const struct heap_point *a = left, *b = right;

    return COMPARE(a->time, b->time) ?: COMPARE(b->bytes, a->bytes);
}

static void parse_sizes(struct heap_history *history, const char *text)
{
    size_t count = history->points.count;

    for (uint64_t time = count > 0 ? history->points.items[count - 1].time : history->begin;;) {
        char *middle, *end;
        uint64_t distance = strtoull(text, &middle, 10), bytes = strtoull(middle, &end, 10);

        if (end == middle || distance >= UINT64_MAX - time)
            return;
        time += distance;
        *ARRAY_ADD(history->points) = (struct heap_point){time, bytes};
        text = end;
    }
}

static void complete_history(struct heap_history *history, const struct trace *trace, size_t index)
{
    const struct process *process = &trace->processes.items[index];

    if (!process->selected || process->first == process->end)
        return;
    history->begin = trace->locations.items[process->first].found.first;
    for (uint32_t i = process->first; i < process->end; i++)
        if (trace->locations.items[i].found.last > history->end)
            history->end = trace->locations.items[i].found.last;
    SORT(history->points, by_time);
    EACH (property, process->properties)
        if (strcmp(property->name, PROPERTY_HEAP_SIZES) == 0)
            parse_sizes(history, property->text);
}

/* Returns the time of tick number `number` among those from `begin` to `end` that are in view. */
static uint64_t tick_in_view(const struct trace *trace, uint32_t process, uint64_t begin,
                             uint64_t end, uint64_t number)
{
    uint64_t low = begin + number, high = end - 1;

    if (trace_event_time_in_view(trace, process, begin, low + 1) > number)
        return low;
    while (low < high) {
        uint64_t middle = low + (high - low) / 2;

        if (trace_event_time_in_view(trace, process, begin, middle + 1) > number)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* Keeps the sizes that the heap had at some time in the view, each from the first such time on.
 * Where the view cuts the last one off, it is repeated there. A phase counts only where it has
 * single events. */
static void cut_to_view(struct heap_history *history, const struct trace *trace, uint32_t process)
{
    struct heap_point *points = history->points.items, last = {0};
    size_t count = history->points.count, kept = 0;

    for (size_t i = 0; i < count; i++) {
        struct heap_point point = points[i];
        uint64_t next = i + 1 < count ? points[i + 1].time : history->end;
        uint64_t end = next > point.time ? next : point.time + 1;
        uint64_t ticks = trace_event_time_in_view(trace, process, point.time, end);

        if (ticks == 0)
            continue;
        points[kept] = last = point;
        points[kept++].time = tick_in_view(trace, process, point.time, end, 0);
        last.time = tick_in_view(trace, process, point.time, end, ticks - 1);
    }
    history->points.count = kept;
    if (kept > 0 && last.time > points[kept - 1].time)
        *ARRAY_ADD(history->points) = last;
}

static struct heap_curve *curve_of(const struct heap_point *points, size_t count)
{
    struct heap_curve *curve = xcalloc(1, sizeof *curve);
    uint64_t start = points[0].time, width = (points[count - 1].time - start) / HEAP_SLICES + 1;

    for (size_t i = 0, highest = 0; i < count; i++) {
        if (points[i].bytes > points[highest].bytes)
            highest = i;
        if (points[i].bytes > curve->peak_bytes)
            curve->peak_bytes = points[i].bytes;
        if (i + 1 < count &&
            (points[i + 1].time - start) / width == (points[i].time - start) / width)
            continue;
        if (highest != i)
            curve->points[curve->count++] = points[highest];
        curve->points[curve->count++] = points[i];
        highest = i + 1;
    }
    return curve;
}

static struct heap_curve *curve_in_view(struct heap_history *history, const struct trace *trace,
                                        uint32_t process)
{
    struct phase_sizes of_totals = phase_sizes(&history->phase, &history->points, trace, process);
    struct heap_curve *curve = NULL;

    cut_to_view(history, trace, process);
    EACH (point, of_totals.certain)
        *ARRAY_ADD(history->points) = *point;

    bool is_rounded = history->points.count == 0;
    heap_points *points = is_rounded ? &of_totals.possible : &history->points;

    if (is_rounded || of_totals.certain.count > 0)
        SORT(*points, by_time);
    if (points->count > 0) {
        curve = curve_of(points->items, points->count);
        curve->least_peak = of_totals.least_peak;
        if (!is_rounded && curve->peak_bytes > curve->least_peak)
            curve->least_peak = curve->peak_bytes;
        if (curve->least_peak > curve->peak_bytes)
            curve->peak_bytes = curve->least_peak;
        curve->most_peak =
            of_totals.most_peak > curve->peak_bytes ? of_totals.most_peak : curve->peak_bytes;
    }
    free(of_totals.certain.items);
    free(of_totals.possible.items);
    return curve;
}

static void finish(void *result, const struct trace *trace)
{
    struct curves_state *state = result;

    for (uint32_t i = 0; i < state->process_count; i++) {
        struct heap_history history = state->of_process[i];

        complete_history(&history, trace, i);
        state->curves.of_process[i] = curve_in_view(&history, trace, i);
        phase_totals_free(&history.phase);
        free(history.points.items);
        state->of_process[i] = (struct heap_history){0};
    }
}

static void destroy(void *result)
{
    struct curves_state *state = result;

    for (size_t i = 0; i < state->process_count; i++) {
        free(state->of_process[i].points.items);
        phase_totals_free(&state->of_process[i].phase);
        free(state->curves.of_process[i]);
    }
    free(state->of_process);
    free(state->curves.of_process);
    free(state);
}

/* It cuts the sizes to the view itself, since the size at the view's start was set before it. */
const struct analysis heap_analysis = {
    .events = EVENTS_METRICS | EVENTS_SUMS,
    .sees_all = true,
    .create = create,
    .begin = begin,
    .event = on_event,
    .merge = merge,
    .finish = finish,
    .destroy = destroy,
};
