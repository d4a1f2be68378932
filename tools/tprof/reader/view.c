/* Turns a view into the selected processes and, for each, the intervals of time that are in it. */
#include "common/base/bounds.h"
#include "common/base/ranks.h"
#include "tools/tprof/reader/stream.h"
#include "tools/tprof/reader/totals.h"

#include <math.h>
#include <string.h>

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

/* Whether a window has the time that is wanted. People copy a window's rounded times, so up to a
 * thousandth of that time may lie outside it, and is then cut off. */
static bool fit_into_window(const struct trace *trace, struct interval *wanted)
{
    struct stretches windows = trace_windows(trace);
    uint64_t end = least_of(wanted->end, trace->length);

    EACH (window, windows) {
        struct interval both = {most_of(wanted->begin, window->begin), least_of(end, window->end),
                                0};

        if (both.begin < both.end &&
            (both.begin - wanted->begin) + (end - both.end) <= (end - wanted->begin) / 1000) {
            *wanted = (struct interval){both.begin, both.end < end ? both.end : wanted->end, 0};
            return true;
        }
    }
    return false;
}

/* Takes the slices whose middle is wanted, or else the one that has the middle of that time. */
static struct interval round_to_slices(const struct trace *trace, struct interval wanted)
{
    struct stretches slices = trace_slices(trace);
    uint64_t end = wanted.end < trace->length ? wanted.end : trace->length;
    struct interval rounded = {UINT64_MAX, 0, 0};

    EACH (slice, slices) {
        uint64_t middle = slice->begin / 2 + slice->end / 2, own = wanted.begin / 2 + end / 2;

        if ((middle >= wanted.begin && middle < end) || (own >= slice->begin && own < slice->end)) {
            rounded.begin = slice->begin < rounded.begin ? slice->begin : rounded.begin;
            rounded.end = slice + 1 < slices.items + slices.count ? slice->end : UINT64_MAX;
        }
    }
    return rounded;
}

/* Returns how many intervals the selected processes have. */
static size_t clip_processes(const struct trace *trace, struct intervals *of_process,
                             struct interval window)
{
    size_t found = 0;

    for (size_t i = 0; i < trace->processes.count; i++) {
        if (trace->view.phase == NULL)
            *ARRAY_ADD(of_process[i]) = window;
        join_and_clip(&of_process[i], window);
        found += trace->processes.items[i].selected ? of_process[i].count : 0;
    }
    return found;
}

static size_t select_in_totals(struct trace *trace, struct interval window, uint32_t phase)
{
    struct totals *totals = trace->reader->totals;

    totals->window = round_to_slices(trace, window);
    totals->is_rounded = totals->window.begin != window.begin ||
                         (totals->window.end != window.end && window.end < trace->length) ||
                         (totals->window.end < trace->length && window.end >= trace->length);
    totals->phase = phase;
    totals->was_read = false;
    return clip_processes(trace, trace->reader->in_view, totals->window);
}

static char *select_time(struct trace *trace, const struct view *view)
{
    struct reader *reader = trace->reader;
    struct interval window = {to_ticks(trace, view->from),
                              view->to > 0 ? to_ticks(trace, view->to) : UINT64_MAX, 0};
    char *ambiguity = NULL;
    uint32_t phase = view->phase ? trace_find_function(trace, view->phase, &ambiguity) : NONE;

    if (trace_is_summed(trace))
        reader->totals->is_unused = fit_into_window(trace, &window);

    bool has_two = trace_reads_totals(trace);
    struct intervals *in_events = xcalloc(trace->processes.count, sizeof *in_events);
    struct intervals *in_totals =
        has_two ? xcalloc(trace->processes.count, sizeof *in_totals) : NULL;
    bool is_long_enough = true;

    trace->has_sampled_phase = phase != NONE &&
                               trace->functions.items[phase].paradigm == OTF2_PARADIGM_SAMPLING &&
                               trace_samples(trace) != NULL;
    if (trace->has_sampled_phase)
        is_long_enough = find_sampled_phase(trace, phase, in_events, in_totals);
    else if (phase != NONE)
        find_phase(trace, phase, in_events, in_totals);
    reader->events_in_view = in_events;
    reader->in_view = in_totals ?: in_events;

    size_t found = clip_processes(trace, in_events, window);

    if (has_two)
        found = select_in_totals(trace, window, phase);
    if (ambiguity != NULL)
        return ambiguity;
    if (view->to > 0 && view->to <= view->from)
        return xstrdup("--to must be later than --from");
    if (view->from > 0 && window.begin >= trace->length)
        return xasprintf("--from %g is past the end of the run, which took %.3g s", view->from,
                         trace_seconds(trace, (double)trace->length));
    if (!is_long_enough)
        return xasprintf(
            "the calls of '%s' are too short for samples to say when it ran; tprof tree "
            "shows what it calls",
            view->phase);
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

static void free_intervals(const struct trace *trace, struct intervals *of_process)
{
    for (size_t i = 0; of_process != NULL && i < trace->processes.count; i++)
        free(of_process[i].items);
    free(of_process);
}

void free_view(struct trace *trace)
{
    struct reader *reader = trace->reader;
    struct totals *totals = reader->totals;

    if (reader->events_in_view != reader->in_view)
        free_intervals(trace, reader->events_in_view);
    free_intervals(trace, reader->in_view);
    reader->in_view = reader->events_in_view = NULL;
    if (totals == NULL)
        return;
    for (size_t i = 0; i < trace->locations.count; i++)
        totals->locations[i].is_in_phase = false;
    intern_free(&totals->share_of);
    totals->shares.count = 0;
    totals->window = (struct interval){0, UINT64_MAX, 0};
    totals->phase = NONE;
    totals->is_unused = totals->is_rounded = false;
    totals->was_read = false;
    totals->has_shares = false;
}

static struct intervals *copy_intervals(const struct trace *samples, const struct trace *owner,
                                        const struct intervals *of_owner)
{
    struct intervals *copy = of_owner ? xcalloc(samples->processes.count, sizeof *copy) : NULL;

    EACH (location, samples->locations)
        if (copy != NULL && copy[location->process].count == 0 &&
            index_of(owner, ID_LOCATION, location->id) != NONE)
            EACH (interval, of_owner[location->rank])
                *ARRAY_ADD(copy[location->process]) = *interval;
    return copy;
}

/* Not every process has samples, so the processes are matched by their locations' ids. */
void copy_view(struct trace *samples, const struct trace *owner)
{
    struct totals *totals = samples->reader->totals;

    forget_results(samples);
    free_view(samples);
    samples->view = owner->view;
    EACH (location, samples->locations) {
        uint32_t twin = index_of(owner, ID_LOCATION, location->id);
        struct process *process = &samples->processes.items[location->process];

        if (twin == NONE)
            continue;
        process->rank = location->rank = owner->locations.items[twin].rank;
        process->selected = owner->processes.items[process->rank].selected;
        location->thread = owner->locations.items[twin].thread;
        if (totals != NULL && owner->reader->totals != NULL)
            totals->locations[location - samples->locations.items].is_in_phase =
                owner->reader->totals->locations[twin].is_in_phase;
    }
    samples->reader->in_view = copy_intervals(samples, owner, owner->reader->in_view);
    samples->reader->events_in_view = copy_intervals(samples, owner, owner->reader->events_in_view);
    if (totals != NULL) {
        totals->is_unused = owner->reader->totals->is_unused;
        totals->window = owner->reader->totals->window;
        totals->is_rounded = owner->reader->totals->is_rounded;
        totals->phase = owner->reader->totals->phase;
    }
}

bool trace_set_view(struct trace *trace, const struct view *view, char **error)
{
    const char *problem = view->ranks != NULL ? ranks_check(view->ranks) : NULL;

    *error = NULL;
    forget_results(trace);
    free_view(trace);
    trace->view = *view;
    trace->has_sampled_phase = false;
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

bool trace_rounded_view(const struct trace *trace, struct view *view)
{
    const struct totals *totals = trace->reader->totals;

    if (totals == NULL || !totals->is_rounded)
        return false;
    *view = trace->view;
    view->from = trace_seconds(trace, (double)totals->window.begin);
    if (totals->window.end < trace->length)
        view->to = trace_seconds(trace, (double)totals->window.end);
    else if (view->to > 0)
        view->to = fmax(view->to, trace_seconds(trace, (double)trace->length));
    return true;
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

static uint64_t time_within(const struct intervals *of_process, uint32_t process, uint64_t begin,
                            uint64_t end)
{
    if (end <= begin)
        return 0;
    if (of_process == NULL)
        return end - begin;
    return time_before(&of_process[process], end) - time_before(&of_process[process], begin);
}

uint64_t trace_time_in_view(const struct trace *trace, uint32_t process, uint64_t begin,
                            uint64_t end)
{
    return time_within(trace->reader->in_view, process, begin, end);
}

uint64_t trace_event_time_in_view(const struct trace *trace, uint32_t process, uint64_t begin,
                                  uint64_t end)
{
    return time_within(trace->reader->events_in_view, process, begin, end);
}

uint64_t cursor_time_in_view(const struct cursor *at, uint64_t begin, uint64_t end)
{
    return time_within(((const struct listener_group *)at)->stream->view, at->location->process,
                       begin, end);
}

uint32_t trace_selected_ranks(const struct trace *trace)
{
    uint32_t count = 0;

    EACH (process, trace->processes)
        count += is_selected_rank(process);
    return count;
}
