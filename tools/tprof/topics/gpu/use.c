#include "tools/tprof/topics/gpu/use.h"

#include "common/base/bounds.h"
#include "common/base/sort.h"
#include "tools/tprof/reader/summed.h"

static void widen(struct interval *span, struct interval part)
{
    if (part.end != 0)
        *span = span->end == 0 ? part
                               : (struct interval){least_of(span->begin, part.begin),
                                                   most_of(span->end, part.end)};
}

/* The gap before a view's first command is not between two of its commands. */
static void take_gap(struct device_times *times, const struct cursor *at,
                     const struct totals_row *row)
{
    bool is_unknown = row->values.most == DEVICE_UNKNOWN_GAP;
    uint64_t ticks = is_unknown ? DEVICE_UNKNOWN_GAP : cursor_sum_ticks(at, row->values.most);

    if (row->variant == DEVICE_GAP_SHORTENED)
        times->longest_shortened = most_of(times->longest_shortened, ticks);
    else if (row->variant == DEVICE_GAP_INNER || times->had_command ||
             !view_limits_time(&at->trace->view))
        times->longest_gap = most_of(times->longest_gap, ticks);
}

void device_times_take(struct device_times *times, const struct cursor *at,
                       const struct event *event)
{
    if (event->kind == EVENT_SLICE) {
        times->had_command = times->span.end != 0;
    } else if (event->sum->kind == TOTALS_DEVICE_GAP) {
        take_gap(times, at, event->sum);
    } else if (event->sum->kind == TOTALS_DEVICE_SPAN) {
        const struct totals_values *values = &event->sum->values;

        times->overlap += cursor_sum_ticks(at, values->ticks);
        if (values->least <= values->most)
            widen(&times->span, (struct interval){cursor_sum_time(at, values->least),
                                                  cursor_sum_time(at, values->most)});
    }
}

void device_times_merge(struct device_times *device, struct device_times *queue)
{
    EACH (command, queue->commands)
        *ARRAY_ADD(device->commands) = *command;
    widen(&device->span, queue->span);
    device->overlap += queue->overlap;
    device->longest_gap = most_of(device->longest_gap, queue->longest_gap);
    device->longest_shortened = most_of(device->longest_shortened, queue->longest_shortened);
    free(queue->commands.items);
}

static int by_begin(const void *left, const void *right)
{
    return COMPARE(((const struct interval *)left)->begin, ((const struct interval *)right)->begin);
}

static void measure_commands(struct device_times *times, const struct trace *trace,
                             struct device_use *use)
{
    SORT(times->commands, by_begin);

    uint64_t reached = times->commands.items[0].begin;

    EACH (command, times->commands) {
        uint64_t gap = trace_time_in_view(trace, use->process, reached, command->begin);

        use->idle += gap;
        use->longest_idle = most_of(use->longest_idle, gap);
        if (command->end > reached) {
            use->busy += command->end - most_of(command->begin, reached);
            reached = command->end;
        }
    }
    times->span = (struct interval){times->commands.items[0].begin, reached};
}

/* A command's overlap is summed as if it came at its start, which matters at the edges of a view.
 */
static void measure_totals(const struct device_times *times, const struct trace *trace,
                           struct device_use *use)
{
    uint64_t span = trace_time_in_view(trace, use->process, times->span.begin, times->span.end);
    uint64_t ticks = use->kernel_ticks + use->memory_ticks;
    bool is_part = view_limits_time(&trace->view);

    use->busy = least_of(ticks - least_of(times->overlap, ticks), span);
    use->idle = span - use->busy;
    use->longest_idle = least_of(times->longest_gap, use->idle);
    use->is_busy_estimated = times->longest_shortened == DEVICE_UNKNOWN_GAP ||
                             trace->view.phase != NULL || (is_part && use->locations > 1);
    use->is_longest_estimated =
        is_part || (times->longest_shortened > 0 && times->longest_shortened >= times->longest_gap);
}

void device_times_measure(struct device_times *times, const struct trace *trace,
                          struct device_use *use)
{
    const struct process *process = &trace->processes.items[use->process];
    const struct location_scan *life = &trace->locations.items[process->first].found;

    if (times->commands.count > 0)
        measure_commands(times, trace, use);
    else if (times->span.end != 0)
        measure_totals(times, trace, use);
    else
        times->span = (struct interval){life->last, life->last};
    use->unused = trace_time_in_view(trace, use->process, life->first, times->span.begin) +
                  trace_time_in_view(trace, use->process, times->span.end, life->last);
}
