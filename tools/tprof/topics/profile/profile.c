#include "tools/tprof/topics/profile/profile.h"

#include "common/base/compiler.h"
#include "common/base/sort.h"

#include <math.h>
#include <string.h>

struct function_totals {
    struct profile_row row;
    size_t open; /* its calls on the stack */
};

/* A thread has slots only for the pages of functions that it calls. */
#define PAGE_SLOTS 1024

struct thread_totals {
    const struct profile *profile;
    uint32_t **pages; /* for each function, its index in `functions` plus one */
    ARRAY(struct function_totals) functions;
    ARRAY(double) counts;
    double *readings; /* each counter's last one, or NAN */
};

static bool is_incomplete(const struct trace *trace, const char *counter)
{
    EACH (process, trace->processes)
        EACH (property, process->properties)
            if (process->selected && strcmp(property->name, PROPERTY_INCOMPLETE_COUNTER) == 0 &&
                strcmp(property->text, counter) == 0)
                return true;
    return false;
}

static void *create(const struct trace *trace)
{
    struct profile *profile = xcalloc(1, sizeof *profile);

    for (uint32_t i = 0; i < trace->metrics.count; i++)
        if (trace->metrics.items[i].is_counter)
            *ARRAY_ADD(profile->counters) = i;
    EACH (counter, profile->counters)
        *ARRAY_ADD(profile->is_incomplete) =
            is_incomplete(trace, trace->metrics.items[*counter].name);
    return profile;
}

static void forget_readings(struct thread_totals *local)
{
    for (size_t i = 0; i < local->profile->counters.count; i++)
        local->readings[i] = NAN;
}

static size_t page_count(const struct trace *trace)
{
    return trace->functions.count / PAGE_SLOTS + 1;
}

static void *begin(void *result, const struct cursor *at)
{
    if (at->location->kind == LOCATION_METRIC)
        return NULL;

    struct thread_totals *local = xcalloc(1, sizeof *local);

    local->profile = result;
    local->pages = xcalloc(page_count(at->trace), sizeof *local->pages);
    local->readings = xcalloc(local->profile->counters.count, sizeof *local->readings);
    forget_readings(local);
    return local;
}

static uint32_t *slot_of(const struct thread_totals *local, uint32_t function)
{
    return &local->pages[function / PAGE_SLOTS][function % PAGE_SLOTS];
}

static struct function_totals *totals_of(const struct thread_totals *local,
                                         const struct frame *frame)
{
    return &local->functions.items[*slot_of(local, frame->function) - 1];
}

NEVER_INLINE struct function_totals *add_function(struct thread_totals *local, uint32_t function)
{
    uint32_t **page = &local->pages[function / PAGE_SLOTS];
    struct function_totals *totals = ARRAY_ADD(local->functions);

    *page = *page ?: xcalloc(PAGE_SLOTS, sizeof **page);
    *slot_of(local, function) = local->functions.count;
    totals->row.function = function;
    return totals;
}

static bool is_shared(const struct frame *frame)
{
    return frame->sums != NULL && frame->sums->is_shared;
}

static void enter(void *state, const struct cursor *at, const struct frame *frame)
{
    struct thread_totals *local = state;
    bool is_known =
        local->pages[frame->function / PAGE_SLOTS] != NULL && *slot_of(local, frame->function) != 0;
    struct function_totals *totals =
        is_known ? totals_of(local, frame) : add_function(local, frame->function);

    totals->open++;
    totals->row.calls += frame->calls;
    if (at->depth > 1 && !frame->starts_task)
        totals_of(local, frame - 1)->row.subrs +=
            is_shared(frame) ? frame->sums->direct_calls : frame->calls;
    /* The view resumes here, so what the counters gained since it broke off does not count. */
    if (frame->calls == 0 && at->depth == 1)
        forget_readings(local);
}

static void leave(void *state, const struct cursor *at, const struct frame *frame)
{
    struct function_totals *totals = totals_of(state, frame);
    uint64_t duration = at->time - frame->enter, own = duration - frame->children;
    double square = (double)(int64_t)own * (double)(int64_t)own;

    totals->row.exclusive += own;
    totals->row.squares += frame->sums != NULL ? frame->sums->squares
                           : frame->calls > 1  ? square / (double)frame->calls
                                               : square;
    if (is_shared(frame)) {
        totals->row.subrs += frame->sums->inner_calls;
        duration = frame->sums->inclusive;
    }
    if (--totals->open == 0)
        totals->row.inclusive += duration;
}

/* Counters are read just before each Enter and Leave, so their growth belongs to the top frame. */
static void read_counters(void *state, const struct cursor *at, const struct event *event)
{
    struct thread_totals *local = state;
    size_t width = local->profile->counters.count;

    for (uint32_t i = 0; i < event->metric.count; i++)
        for (size_t counter = 0; counter < width; counter++) {
            if (local->profile->counters.items[counter] != event->metric.members[i])
                continue;

            double growth = event->metric.values[i] - local->readings[counter];

            local->readings[counter] = event->metric.values[i];
            ARRAY_RESERVE(local->counts, local->functions.count * width);
            if (at->depth > 0 && growth > 0)
                local->counts
                    .items[(*slot_of(local, cursor_top(at)->function) - 1) * width + counter] +=
                    growth;
        }
}

static void merge(void *result, void *state, const struct cursor *at)
{
    struct profile *profile = result;
    struct thread_totals *local = state;
    struct thread_profile thread = {at->index, local->functions.count,
                                    xcalloc(local->functions.count, sizeof *thread.rows), NULL};

    for (size_t i = 0; i < thread.count; i++)
        thread.rows[i] = local->functions.items[i].row;
    if (local->counts.items != NULL)
        thread.counts = ARRAY_RESERVE(local->counts, thread.count * profile->counters.count);
    *ARRAY_ADD(profile->threads) = thread;
    for (size_t i = 0; i < page_count(at->trace); i++)
        free(local->pages[i]);
    free(local->pages);
    free(local->functions.items);
    free(local->readings);
    free(local);
}

static void destroy(void *result)
{
    struct profile *profile = result;

    EACH (thread, profile->threads) {
        free(thread->rows);
        free(thread->counts);
    }
    free(profile->threads.items);
    free(profile->counters.items);
    free(profile->is_incomplete.items);
    free(profile);
}

const struct analysis profile_analysis = {.events = EVENTS_METRICS,
                                          .create = create,
                                          .begin = begin,
                                          .enter = enter,
                                          .leave = leave,
                                          .event = read_counters,
                                          .merge = merge,
                                          .destroy = destroy};

static void profile_row_add(struct profile_row *sum, const struct profile_row *row)
{
    sum->function = row->function;
    sum->calls += row->calls;
    sum->subrs += row->subrs;
    sum->exclusive += row->exclusive;
    sum->inclusive += row->inclusive;
    sum->squares += row->squares;
}

/* Each function's exclusive time in one process. Only the functions in `called` have any, so that
 * summing takes as long as there are rows, and not ranks times functions. */
struct process_times {
    uint64_t *ticks;
    ARRAY(uint32_t) called;
    ARRAY(uint32_t) ranks; /* those that have been added, in order */
    uint32_t *busy_ranks;  /* for each function, how many of the first ranks all have time in it */
};

static void add_thread(struct profile_totals *totals, const struct thread_profile *thread,
                       const struct profile *profile, struct process_times *times)
{
    size_t width = profile->counters.count;

    for (size_t i = 0; i < thread->count; i++) {
        const struct profile_row *row = &thread->rows[i];
        struct function_total *total = &totals->items[row->function];

        profile_row_add(&total->sum, row);
        if (times->ticks[row->function] == 0 && row->exclusive > 0)
            *ARRAY_ADD(times->called) = row->function;
        times->ticks[row->function] += row->exclusive;
        for (size_t counter = 0; thread->counts != NULL && counter < width; counter++)
            if (!profile->is_incomplete.items[counter])
                total->counts[counter] =
                    fmax(total->counts[counter], 0) + thread->counts[i * width + counter];
    }
}

static void add_rank(struct profile_totals *totals, uint32_t rank, struct process_times *times)
{
    EACH (function, times->called) {
        struct rank_times *ranks = &totals->items[*function].ranks;
        uint64_t ticks = times->ticks[*function];

        if (totals->ranks == 0 || ticks < ranks->min) {
            ranks->min = ticks;
            ranks->min_rank = rank;
        }
        if (ticks > ranks->max) {
            ranks->max = ticks;
            ranks->max_rank = rank;
        }
        ranks->mean += (double)ticks;
        times->busy_ranks[*function] += times->busy_ranks[*function] == totals->ranks;
    }
    *ARRAY_ADD(times->ranks) = rank;
    totals->ranks++;
}

/* Counts the ranks that have no time in the function. */
static void add_idle_ranks(struct rank_times *ranks, const struct process_times *times,
                           size_t function)
{
    if (times->busy_ranks[function] < times->ranks.count) {
        ranks->min = 0;
        ranks->min_rank = times->ranks.items[times->busy_ranks[function]];
    }
    if (ranks->max == 0)
        ranks->max_rank = ranks->min_rank;
    ranks->mean /= times->ranks.count > 0 ? (double)times->ranks.count : NAN;
}

static int by_exclusive(const void *left, const void *right, void *context)
{
    const struct profile_row *a = left, *b = right;
    const struct function *functions = context;

    return COMPARE(b->exclusive, a->exclusive)
               ?: strcmp(functions[a->function].name, functions[b->function].name);
}

int compare_by_inclusive(const void *left, const void *right)
{
    const struct function_total *a = left, *b = right;

    return COMPARE(b->sum.inclusive, a->sum.inclusive) ?: COMPARE(a->sum.function, b->sum.function);
}

struct profile_totals profile_totals(const struct profile *profile, const struct trace *trace)
{
    size_t functions = trace->functions.count, width = profile->counters.count, kept = 0;
    struct profile_totals totals = {xcalloc(functions, sizeof *totals.items), functions, 0, 0,
                                    xcalloc(functions * width, sizeof(double))};
    struct process_times times = {.ticks = xcalloc(functions, sizeof *times.ticks),
                                  .busy_ranks = xcalloc(functions, sizeof *times.busy_ranks)};

    for (size_t i = 0; i < functions * width; i++)
        totals.counts[i] = NAN;
    for (size_t i = 0; i < functions; i++)
        totals.items[i].counts = totals.counts + i * width;
    for (size_t i = 0; i < profile->threads.count; i++) {
        const struct thread_profile *thread = &profile->threads.items[i];
        const struct process *process =
            &trace->processes.items[trace->locations.items[thread->location].process];

        add_thread(&totals, thread, profile, &times);
        if (trace->locations.items[thread->location].kind == LOCATION_THREAD)
            for (size_t row = 0; row < thread->count; row++)
                totals.exclusive += thread->rows[row].exclusive;
        if (i + 1 < profile->threads.count && thread[1].location < process->end)
            continue;
        if (process->is_rank)
            add_rank(&totals, process->rank, &times);
        EACH (function, times.called)
            times.ticks[*function] = 0;
        times.called.count = 0;
    }
    for (size_t i = 0; i < functions; i++) {
        add_idle_ranks(&totals.items[i].ranks, &times, i);
        if (totals.items[i].sum.calls > 0 || totals.items[i].sum.inclusive > 0)
            totals.items[kept++] = totals.items[i];
    }
    totals.count = kept;
    SORT_WITH(totals, by_exclusive, trace->functions.items);
    free(times.ticks);
    free(times.called.items);
    free(times.ranks.items);
    free(times.busy_ranks);
    return totals;
}

void profile_totals_free(struct profile_totals *totals)
{
    free(totals->items);
    free(totals->counts);
}
