/* Turns a view into the selected processes and, for each, the intervals of time that are in it. */
#include "common/base/ranks.h"
#include "tools/tprof/reader/reader.h"

#include <math.h>
#include <string.h>

/* Finds when each process is in a phase. */
struct phases {
    uint32_t function;
    struct intervals *of_process;
};

struct local_phases {
    uint32_t function, open;
    struct intervals found;
};

static void *begin_phases(void *result, const struct cursor *at)
{
    struct local_phases *local = xcalloc(1, sizeof *local);

    (void)at;
    local->function = ((struct phases *)result)->function;
    return local;
}

static void enter_phase(void *state, const struct cursor *at, const struct frame *frame)
{
    struct local_phases *local = state;

    (void)at;
    local->open += frame->function == local->function;
}

static void leave_phase(void *state, const struct cursor *at, const struct frame *frame)
{
    struct local_phases *local = state;

    if (frame->function == local->function && --local->open == 0)
        *ARRAY_ADD(local->found) = (struct interval){frame->enter, at->time, 0};
}

static void merge_phases(void *result, void *state, const struct cursor *at)
{
    struct intervals *all = &((struct phases *)result)->of_process[at->location->process];
    struct local_phases *local = state;

    EACH (interval, local->found)
        *ARRAY_ADD(*all) = *interval;
    free(local->found.items);
    free(local);
}

static const struct analysis phase_analysis = {.sees_all = true,
                                               .begin = begin_phases,
                                               .enter = enter_phase,
                                               .leave = leave_phase,
                                               .merge = merge_phases};

static int by_begin(const void *left, const void *right)
{
    return COMPARE(((const struct interval *)left)->begin, ((const struct interval *)right)->begin);
}

/* Sorts intervals, joins those that overlap, and cuts them to the window. */
static void join_and_clip(struct intervals *intervals, struct interval window)
{
    struct interval *kept = intervals->items;
    size_t count = 0;

    SORT(*intervals, by_begin);
    for (size_t i = 0; i < intervals->count; i++) {
        struct interval next = {kept[i].begin > window.begin ? kept[i].begin : window.begin,
                                kept[i].end < window.end ? kept[i].end : window.end, 0};
        struct interval *last = count > 0 ? &kept[count - 1] : NULL;

        if (next.begin >= next.end)
            continue;
        if (last != NULL && next.begin <= last->end) {
            last->end = next.end > last->end ? next.end : last->end;
        } else {
            next.before = last != NULL ? last->before + last->end - last->begin : 0;
            kept[count++] = next;
        }
    }
    intervals->count = count;
}

static uint64_t to_ticks(const struct trace *trace, double seconds)
{
    double ticks = round(seconds * (double)trace->ticks_per_second);

    return ticks < 0x1p64 ? (uint64_t)ticks : UINT64_MAX;
}

static char *select_time(struct trace *trace, const struct view *view)
{
    struct interval window = {to_ticks(trace, view->from),
                              view->to > 0 ? to_ticks(trace, view->to) : UINT64_MAX, 0};
    char *ambiguity = NULL;
    struct phases phases = {view->phase ? trace_find_function(trace, view->phase, &ambiguity)
                                        : NONE,
                            xcalloc(trace->processes.count, sizeof(struct intervals))};
    size_t found = 0;

    if (phases.function != NONE) {
        trace_want_into(trace, &phase_analysis, &phases);
        trace_read(trace);
    }
    for (size_t i = 0; i < trace->processes.count; i++) {
        if (view->phase == NULL)
            *ARRAY_ADD(phases.of_process[i]) = window;
        join_and_clip(&phases.of_process[i], window);
        found += trace->processes.items[i].selected ? phases.of_process[i].count : 0;
    }
    trace->reader->in_view = phases.of_process;
    if (ambiguity != NULL)
        return ambiguity;
    if (view->to > 0 && view->to <= view->from)
        return xstrdup("--to must be later than --from");
    if (view->from > 0 && window.begin >= trace->length)
        return xasprintf("--from %g is past the end of the run, which took %.3g s", view->from,
                         trace_seconds(trace, (double)trace->length));
    if (view->phase != NULL && found == 0)
        return xasprintf("no phase or function named '%s' ran in this view; tprof -l lists the "
                         "names",
                         view->phase);
    return NULL;
}

static bool select_ranks(struct trace *trace, const char *ranks)
{
    bool any = false;

    EACH (process, trace->processes) {
        process->selected =
            process->recorded && (ranks == NULL || ranks_contain(ranks, process->rank));
        any |= process->selected;
    }
    return any || ranks == NULL;
}

void free_view(struct trace *trace)
{
    struct reader *reader = trace->reader;

    for (size_t i = 0; reader->in_view != NULL && i < trace->processes.count; i++)
        free(reader->in_view[i].items);
    free(reader->in_view);
    reader->in_view = NULL;
}

/* Not every process has samples, so the processes are matched by their locations' ids. */
void copy_view(struct trace *samples, const struct trace *owner)
{
    forget_results(samples);
    free_view(samples);
    samples->view = owner->view;
    if (owner->reader->in_view != NULL)
        samples->reader->in_view = xcalloc(samples->processes.count, sizeof(struct intervals));
    EACH (location, samples->locations) {
        uint32_t twin = index_of(owner, ID_LOCATION, location->id);
        struct process *process = &samples->processes.items[location->process];

        if (twin == NONE)
            continue;
        process->rank = location->rank = owner->locations.items[twin].rank;
        process->selected = owner->processes.items[process->rank].selected;
        location->thread = owner->locations.items[twin].thread;
        if (owner->reader->in_view != NULL &&
            samples->reader->in_view[location->process].count == 0)
            EACH (interval, owner->reader->in_view[process->rank])
                *ARRAY_ADD(samples->reader->in_view[location->process]) = *interval;
    }
}

bool trace_set_view(struct trace *trace, const struct view *view, char **error)
{
    const char *problem = view->ranks != NULL ? ranks_check(view->ranks) : NULL;

    *error = NULL;
    forget_results(trace);
    free_view(trace);
    trace->view = *view;
    if (problem != NULL)
        *error = xasprintf("--ranks %s: %s", view->ranks, problem);
    else if (!select_ranks(trace, view->ranks))
        *error = xasprintf("ranks %s were not recorded in this run; tprof info lists its ranks",
                           view->ranks);
    else if (view_limits_time(view))
        *error = select_time(trace, view);
    if (trace->samples != NULL)
        copy_view(trace->samples, trace);
    return *error == NULL;
}

/* How much of the time before `time` is in the intervals. */
static uint64_t time_before(const struct intervals *intervals, uint64_t time)
{
    size_t low = 0, high = intervals->count;

    while (low < high) {
        size_t middle = (low + high) / 2;

        if (intervals->items[middle].begin < time)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == 0)
        return 0;

    const struct interval *last = &intervals->items[low - 1];

    return last->before + (time < last->end ? time : last->end) - last->begin;
}

uint64_t trace_time_in_view(const struct trace *trace, uint32_t process, uint64_t begin,
                            uint64_t end)
{
    const struct intervals *in_view = trace->reader->in_view;

    if (end <= begin)
        return 0;
    if (in_view == NULL)
        return end - begin;
    return time_before(&in_view[process], end) - time_before(&in_view[process], begin);
}

uint32_t trace_selected_ranks(const struct trace *trace)
{
    uint32_t count = 0;

    EACH (process, trace->processes)
        count += is_selected_rank(process);
    return count;
}
