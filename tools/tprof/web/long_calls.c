#include "tools/tprof/web/long_calls.h"

#include "common/base/bounds.h"
#include "common/base/sort.h"
#include "tools/tprof/output/report.h"
#include "tools/tprof/reader/analysis.h"
#include "tools/tprof/reader/gaps.h"
#include "tools/tprof/reader/paths.h"
#include "tools/tprof/reader/summed.h"

#include <string.h>

/* The calls that are open at a gap or at the end are left one tick after another. A clock's
 * correction may stretch such a tick. */
#define CLOSING_TICKS 2

struct long_call {
    uint64_t from, to;
    uint32_t path, function;
    bool is_resumed; /* it began before `from` */
};

struct thread_calls {
    const struct long_calls *all;
    ARRAY(struct long_call) long_ones;
    /* The latest calls that were left together, innermost first; and the event before them. */
    ARRAY(struct long_call) closing;
    uint64_t before_closing, last_leave;
};

struct long_calls {
    const struct trace *trace;
    struct timeline_window window;
    size_t depth;
    struct thread_calls *threads; /* by location */
};

static void *begin(void *result, const struct cursor *at)
{
    const struct long_calls *all = result;

    if (!window_has_row(&all->window, at->trace, at->index))
        return NULL;
    return xmemdup(&(struct thread_calls){.all = all}, sizeof(struct thread_calls));
}

static bool is_long(const struct timeline_window *window, uint64_t from, uint64_t to)
{
    return from < window->to && to > window->from &&
           (from < window->from || to > window->to || to - from > (window->to - window->from) / 2);
}

static void leave(void *local, const struct cursor *at, const struct frame *frame)
{
    struct thread_calls *thread = local;
    struct long_call call = {frame->enter, at->time, frame->path, frame->function,
                             frame->calls == 0};

    if (is_long(&thread->all->window, call.from, call.to) && at->depth <= thread->all->depth &&
        at->depth <= MAX_PATH_DEPTH)
        *ARRAY_ADD(thread->long_ones) = call;
    if (call.to - thread->last_leave > CLOSING_TICKS || call.from >= thread->last_leave) {
        thread->closing.count = 0;
        thread->before_closing = most_of(call.from, thread->last_leave);
    }
    if (at->depth <= MAX_PATH_DEPTH)
        *ARRAY_ADD(thread->closing) = call;
    thread->last_leave = call.to;
}

static void merge(void *result, void *local, const struct cursor *at)
{
    ((struct long_calls *)result)->threads[at->index] = *(struct thread_calls *)local;
    free(local);
}

/* It sees all, since a view would cut the calls at its edges. */
static const struct analysis long_calls_analysis = {.reads = READS_EVENTS,
                                                    .needs_paths = true,
                                                    .sees_all = true,
                                                    .begin = begin,
                                                    .leave = leave,
                                                    .merge = merge};

struct long_calls *long_calls_want(struct trace *trace, struct timeline_window window, size_t depth)
{
    struct long_calls *all = xcalloc(1, sizeof *all);

    *all = (struct long_calls){trace, window, depth,
                               xcalloc(trace->locations.count, sizeof *all->threads)};
    trace_want_into(trace, &long_calls_analysis, all);
    return all;
}

void long_calls_free(struct long_calls *calls)
{
    for (size_t i = 0; i < calls->trace->locations.count; i++) {
        free(calls->threads[i].long_ones.items);
        free(calls->threads[i].closing.items);
    }
    free(calls->threads);
    free(calls);
}

static bool ends_at_gap(const struct long_calls *calls, uint32_t location,
                        const struct long_call *call)
{
    struct stretches stretches = location_stretches(calls->trace, location);
    uint64_t slack = MAX_PATH_DEPTH * CLOSING_TICKS;

    EACH (stretch, stretches)
        if (call->to + slack >= stretch->end && call->to <= stretch->end + slack)
            return stretch->end + slack < calls->trace->locations.items[location].found.last;
    return false;
}

static json_t *call_json(const struct long_call *call, bool goes_on, struct path_list *paths)
{
    return json_pack("{so so so sb sb}", "path", cell_id(number_path(paths, call->path)), "from",
                     cell_count(call->from), "to", cell_count(call->to), "began_earlier",
                     call->is_resumed, "goes_on", goes_on);
}

/* When the thread's last calls were left, or else its last event. */
static uint64_t closing_time(const struct long_calls *calls, uint32_t location)
{
    const struct thread_calls *thread = &calls->threads[location];

    return thread->closing.count > 0 ? thread->closing.items->to
                                     : calls->trace->locations.items[location].found.last;
}

/* Why a thread's events end before it did, or NULL. */
static const char *ending_reason(const struct long_calls *calls, uint32_t index)
{
    const struct trace *trace = calls->trace;
    const struct location *location = &trace->locations.items[index];
    const struct process *process = &trace->processes.items[location->process];
    unsigned gaps = gaps_of_process(trace, process);

    if (location->found.damage != NULL && location->found.events < location->events)
        return "cut";
    if (location->kind != LOCATION_THREAD ||
        (location->thread > 0 && !has_position(trace, location) &&
         location->found.last < closing_time(calls, process->first)))
        return NULL;
    return gaps & GAP_STOPPED       ? "stopped"
           : gaps & GAP_DIED        ? "died"
           : gaps & GAP_RUNNING     ? "running"
           : gaps & GAP_UNKNOWN_END ? "unknown"
                                    : NULL;
}

/* A call that returned at the very end looks like one that was left open. The result names the
 * innermost open function and MPI call, which tells them apart. */
static bool has_returned(const struct trace *trace, const struct location *location,
                         const struct long_call *call)
{
    OTF2_Paradigm paradigm = trace->functions.items[call->function].paradigm;
    const char *name =
        paradigm == OTF2_PARADIGM_MPI ? PROPERTY_LAST_MPI_CALL : PROPERTY_LAST_FUNCTION;

    if (!has_position(trace, location) || location->found.damage != NULL ||
        (paradigm != OTF2_PARADIGM_MPI && paradigm != OTF2_PARADIGM_COMPILER))
        return false;
    EACH (property, location->properties)
        if (strcmp(property->name, name) == 0 && property->index < trace->regions.count)
            return trace->regions.items[property->index].function != call->function;
    return true;
}

static json_t *ending_json(const struct long_calls *calls, uint32_t location, const char *reason,
                           struct path_list *paths)
{
    const struct trace *trace = calls->trace;
    const struct thread_calls *thread = &calls->threads[location];
    const struct long_call *closing = thread->closing.items;
    uint64_t since = thread->before_closing;
    json_t *open = json_array();
    size_t first = 0;

    while (first < thread->closing.count &&
           has_returned(trace, &trace->locations.items[location], &closing[first]))
        since = closing[first++].to;
    for (size_t i = thread->closing.count; i > first; i--)
        if (thread->closing.count - i < calls->depth || i - 1 == first)
            json_array_append_new(open, call_json(&closing[i - 1], true, paths));
    return json_pack("{ss so so so}", "reason", reason, "time",
                     cell_count(closing_time(calls, location)), "since", cell_count(since), "calls",
                     open);
}

void add_long_calls(json_t *row, const struct long_calls *calls, uint32_t location,
                    struct path_list *paths)
{
    const char *reason = calls->window.is_whole ? ending_reason(calls, location) : NULL;
    json_t *list = json_array();

    EACH (call, calls->threads[location].long_ones)
        json_array_append_new(list, call_json(call, ends_at_gap(calls, location, call), paths));
    json_object_set_new(row, "long_calls", list);
    if (reason != NULL && closing_time(calls, location) <= calls->window.to)
        json_object_set_new(row, "ending", ending_json(calls, location, reason, paths));
}
