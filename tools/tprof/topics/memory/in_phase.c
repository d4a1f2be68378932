#include "tools/tprof/topics/memory/in_phase.h"

#include "common/base/sort.h"
#include "common/format/memory.h"

#include <stdlib.h>

/* A thread that has only a small share in the phase has a count of 0. */
void phase_totals_see(struct phase_totals *totals, const struct event *event)
{
    if (event->kind == EVENT_SLICE)
        *ARRAY_ADD(totals->slices) = (struct totals_stretch){event->slice.begin, event->slice.end};
    else if (event->kind == EVENT_SUM && event->sum->kind == TOTALS_HEAP &&
             event->sum->values.count > 0 && event->sum->values.most <= INT64_MAX)
        *ARRAY_ADD(totals->changes) = (struct heap_point){
            totals->slices.items[totals->slices.count - 1].begin, event->sum->values.most};
}

/* The slices of the main thread cover the life of its process. */
void phase_totals_merge(struct phase_totals *process, struct phase_totals *thread)
{
    if (process->slices.count == 0)
        EACH (slice, thread->slices)
            *ARRAY_ADD(process->slices) = *slice;
    EACH (change, thread->changes)
        *ARRAY_ADD(process->changes) = *change;
    phase_totals_free(thread);
}

void phase_totals_free(struct phase_totals *totals)
{
    free(totals->slices.items);
    free(totals->changes.items);
}

/* Adds the sizes that the heap had in a slice, and returns the least. `next` is the first size that
 * is later than the slice's begin. */
static uint64_t add_sizes(heap_points *into, const heap_points *sizes, size_t next,
                          struct totals_stretch slice)
{
    struct heap_point last = {slice.begin, next > 0 ? sizes->items[next - 1].bytes : 0};
    uint64_t least = last.bytes;

    if (next > 0)
        *ARRAY_ADD(*into) = last;
    for (; next < sizes->count && sizes->items[next].time < slice.end; next++) {
        *ARRAY_ADD(*into) = last = sizes->items[next];
        least = last.bytes < least ? last.bytes : least;
    }
    if (next > 0 && last.time < slice.end - 1)
        *ARRAY_ADD(*into) = (struct heap_point){slice.end - 1, last.bytes};
    return least;
}

struct phase_sizes phase_sizes(const struct phase_totals *totals, const heap_points *sizes,
                               const struct trace *trace, uint32_t process)
{
    struct phase_sizes found = {0};
    size_t next = 0;

    EACH (slice, totals->slices) {
        uint64_t ticks = trace_time_in_view(trace, process, slice->begin, slice->end);

        while (next < sizes->count && sizes->items[next].time <= slice->begin)
            next++;
        if (ticks <= trace_event_time_in_view(trace, process, slice->begin, slice->end))
            continue;

        bool is_filled = ticks == slice->end - slice->begin;
        uint64_t least =
            add_sizes(is_filled ? &found.certain : &found.possible, sizes, next, *slice);

        found.least_peak = least > found.least_peak ? least : found.least_peak;
    }
    EACH (point, found.possible)
        found.most_peak = point->bytes > found.most_peak ? point->bytes : found.most_peak;
    EACH (change, totals->changes)
        *ARRAY_ADD(found.certain) = *change;
    return found;
}
