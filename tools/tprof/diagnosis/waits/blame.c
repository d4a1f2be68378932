/* The second pass over the events. Each stretch of a thread's time belongs to its innermost call.
 * This adds the stretches up over the window, the critical path and the sampled waits. */
#include "tools/tprof/diagnosis/waits/causes.h"
#include "tools/tprof/diagnosis/waits/estimate.h"
#include "tools/tprof/diagnosis/waits/sampled_causes.h"
#include "tools/tprof/topics/omp/thread_waits.h"

#include <math.h>

/* With fewer samples on the critical path, a thread is taken to do there what it does elsewhere. */
#define ENOUGH_SAMPLES 8

/* A call path on one thread. Slot 0 is the time outside any. */
struct path_time {
    uint32_t path;
    struct path_kind kind;
    uint64_t in_window, critical;
    uint64_t sampled; /* with an estimate: its weighted time, of which `critical` is a part */
    uint64_t pending; /* since the last change */
};

struct blame {
    struct mpi_run *run;
    struct sample_evidence evidence; /* empty without samples */
    struct weight_plan plan;
    struct excesses excesses;
    critical_rows paths; /* by path plus one */
    size_t threads;
    ARRAY(struct path_time) serial; /* of the rank that is being merged */
};

struct thread_blame {
    const struct blame *blame;
    uint32_t rank;
    uint64_t since;
    enum team_part team_part;
    bool is_paused, has_pause;
    const struct thread_totals *totals; /* NULL unless the waits are estimated */
    struct map slot_index;
    ARRAY(struct path_time) slots;
    ARRAY(uint32_t) stack, pending;
    const struct span *critical, *last_critical;
    size_t next_spin;
    uint32_t last_call; /* the slot of the latest MPI call */
    const struct spans *spins;
    struct cause_weights weights;
    struct excesses excesses;
};

static void apply_change(struct thread_blame *local)
{
    EACH (index, local->pending) {
        struct path_time *slot = &local->slots.items[*index];

        EACH (open, local->weights.open)
            add_excess(&local->excesses, map_key(open->cause, slot->path),
                       open->weight * (double)slot->pending);
        slot->pending = 0;
    }
    local->pending.count = 0;
    weights_advance(&local->weights);
}

static void add_pending(struct thread_blame *local, uint32_t index, uint64_t ticks)
{
    if (local->weights.open.count == 0 || ticks == 0)
        return;
    if (local->slots.items[index].pending == 0)
        *ARRAY_ADD(local->pending) = index;
    local->slots.items[index].pending += ticks;
}

/* What the totals have too much or too little of this time. It may be negative. */
static uint64_t correction_in(const struct thread_blame *local, struct span span)
{
    uint64_t sum = 0;

    EACH (correction, local->totals->corrections) {
        struct span both = overlap(span, correction->span);

        if (both.begin < both.end)
            sum += event_time_in_view(local->blame->run, local->rank, both.begin, both.end) *
                   (correction->adds ? 1 : -(uint64_t)1);
    }
    return sum;
}

/* The slot that the time from `since` on belongs to. In a loop that only polls, it is the poll's.
 */
static uint32_t present_slot(struct thread_blame *local)
{
    const struct spans *spins = local->spins;

    while (local->next_spin < spins->count && spins->items[local->next_spin].end <= local->since)
        local->next_spin++;
    return local->next_spin < spins->count && spins->items[local->next_spin].begin <= local->since
               ? local->last_call
               : local->stack.items[local->stack.count - 1];
}

/* Accounts for the time up to `now`. */
static void pass_time(struct thread_blame *local, uint64_t now)
{
    const struct mpi_run *run = local->blame->run;
    uint32_t index = present_slot(local);
    struct path_time *slot = &local->slots.items[index];
    uint64_t begin = local->since, ticks = time_in_window(run, local->rank, begin, now);

    slot->in_window += local->totals ? correction_in(local, (struct span){begin, now}) : ticks;
    slot->sampled += local->totals ? weighted_time(run, local->rank, begin, now) : 0;
    local->has_pause |= local->is_paused && ticks > 0;
    for (; local->critical != local->last_critical && local->critical->begin < now;
         local->critical++) {
        struct span span = *local->critical;

        slot->critical += weighted_time(run, local->rank, span.begin > begin ? span.begin : begin,
                                        span.end < now ? span.end : now);
        if (span.end > now)
            break;
    }
    while (weights_change_by(&local->weights, now)) {
        uint64_t time = local->weights.next->time;

        if (time > begin) {
            add_pending(local, index, time - begin);
            begin = time;
        }
        apply_change(local);
    }
    add_pending(local, index, now - begin);
    local->since = now;
}

static void *begin(void *result, const struct cursor *at)
{
    const struct blame *blame = result;
    const struct spans *critical = &blame->run->waits.critical[at->index];

    if (at->location->kind != LOCATION_THREAD ||
        !at->trace->processes.items[at->location->process].is_rank)
        return NULL;

    struct thread_blame *local = xcalloc(1, sizeof *local);

    local->blame = blame;
    local->rank = at->location->process;
    local->since = at->location->found.first;
    local->totals = blame->run->estimate ? &blame->run->estimate->threads[at->index] : NULL;
    local->spins = &blame->run->notes[at->index].spins;
    local->critical = critical->items;
    local->last_critical =
        critical->count > 0 ? critical->items + critical->count : critical->items;
    local->weights = weights_of(&blame->plan, at->index);
    map_number(&local->slot_index, NONE);
    *ARRAY_ADD(local->slots) = (struct path_time){.path = NONE};
    *ARRAY_ADD(local->stack) = 0;
    return local;
}

struct path_kind kind_below(const struct mpi_run *run, struct path_kind caller, uint32_t function)
{
    enum thread_activity activity = run->activities[function];
    OTF2_RegionRole role = run->trace->functions.items[function].role;

    return (struct path_kind){caller.in_mpi || activity == ACTIVITY_MPI,
                              caller.in_parallel || activity == ACTIVITY_PARALLEL,
                              activity == ACTIVITY_BARRIER || activity == ACTIVITY_TASK_WAIT ||
                                  activity == ACTIVITY_LOCK || activity == ACTIVITY_SIGNAL ||
                                  role == OTF2_REGION_ROLE_THREAD_WAIT,
                              caller.in_io || role == OTF2_REGION_ROLE_FILE_IO ||
                                  role == OTF2_REGION_ROLE_FILE_IO_METADATA};
}

static void enter(void *state, const struct cursor *at, const struct frame *frame)
{
    struct thread_blame *local = state;
    uint32_t index = map_number(&local->slot_index, frame->path);

    pass_time(local, at->time);
    if (index == local->slots.count) {
        struct path_kind caller =
            local->slots.items[local->stack.items[local->stack.count - 1]].kind;

        *ARRAY_ADD(local->slots) = (struct path_time){
            frame->path, .kind = kind_below(local->blame->run, caller, frame->function)};
    }
    local->last_call = local->slots.items[index].kind.in_mpi ? index : local->last_call;
    *ARRAY_ADD(local->stack) = index;
}

static void leave(void *state, const struct cursor *at, const struct frame *frame)
{
    struct thread_blame *local = state;

    (void)frame;
    pass_time(local, at->time);
    local->stack.count--;
}

static void see_event(void *state, const struct cursor *at, const struct event *event)
{
    struct thread_blame *local = state;

    see_team_event(&local->team_part, event);
    if (event->kind == EVENT_PAUSE || event->kind == EVENT_RESUME) {
        pass_time(local, at->time);
        local->is_paused = event->kind == EVENT_PAUSE;
    }
}

/* How long others waited for this path of the thread, unseen by any window. */
static double stalls_on(const struct estimate *estimate, const struct location *location,
                        uint32_t path)
{
    double sum = 0;

    for (size_t i = 0; location->thread == 0 && i < estimate->slices.count; i++) {
        const struct slice_survey *slice = &estimate->surveys[i];

        if (slice->busiest->rank == location->process && slice->busiest->path == path)
            sum += fmin(slice->stall, slice->busiest->lead);
    }
    return sum;
}

/* A path is on the critical path for the share of its time that it has there in the windows. One
 * that they lack is there while its rank is the leader, and a stall is there in full. */
static void add_totals(struct thread_blame *local, const struct location *location)
{
    EACH (total, local->totals->paths) {
        uint32_t index = map_number(&local->slot_index, total->path);

        if (index == local->slots.count)
            *ARRAY_ADD(local->slots) = (struct path_time){total->path, .kind = total->kind};

        struct path_time *slot = &local->slots.items[index];
        double own = fmax(0, total->own + (double)(int64_t)slot->in_window);
        double stalls = fmin(own, stalls_on(local->blame->run->estimate, location, total->path));

        slot->in_window = scaled(1, own);
        slot->critical = scaled(
            1, slot->sampled == 0 ? total->leading
                                  : stalls + fmax(0, own - stalls - total->unseen) *
                                                 (double)slot->critical / (double)slot->sampled);
    }
    EACH (slot, local->slots)
        slot->in_window = (int64_t)slot->in_window > 0 ? slot->in_window : 0;
}

static void merge_slot(struct blame *blame, const struct path_time *slot, const struct cursor *at,
                       bool is_in_mean)
{
    uint32_t place = slot->path + 1;

    ARRAY_RESERVE(blame->paths, place + 1);
    blame->paths.count = place >= blame->paths.count ? place + 1 : blame->paths.count;
    blame->paths.items[place].time += slot->critical;
    blame->paths.items[place].mean += is_in_mean ? (double)slot->in_window : 0;
    blame->paths.items[place].all += slot->in_window;
    if (at->location->thread == 0 && trace_selects(at->trace, at->location) && !slot->kind.in_mpi &&
        !slot->kind.in_parallel && slot->path != NONE)
        *ARRAY_ADD(blame->serial) = *slot;
}

/* How the samples divide one slot. */
struct slot_samples {
    const struct sample_evidence *evidence;
    const struct path_time *slot;
    struct sum_range totals, critical;
};

static double in_window_of(const struct slot_samples *samples, const struct sampled_sum *total)
{
    return (double)samples->slot->in_window * total->seconds / samples->totals.seconds;
}

/* A path cannot have more time on the critical path than it has at all. */
static double seen_critical_of(const struct slot_samples *samples, const struct sampled_sum *total)
{
    if (samples->critical.samples < ENOUGH_SAMPLES || !(samples->critical.seconds > 0))
        return 0;
    return fmin(in_window_of(samples, total),
                (double)samples->slot->critical / samples->critical.seconds *
                    seconds_at(&samples->evidence->critical, total->owner, total->path));
}

/* What the samples on the critical path leave open is shared like the thread's other time. */
static void merge_divided(struct blame *blame, const struct path_time *slot,
                          const struct cursor *at, bool is_in_mean)
{
    struct slot_samples samples = {&blame->evidence, slot,
                                   sums_on(&blame->evidence.totals, at->index, slot->path),
                                   sums_on(&blame->evidence.critical, at->index, slot->path)};
    struct path_time given = {0};
    double seen = 0, in_window = 0, critical = 0;

    if (!(samples.totals.seconds > 0) || slot->in_window == 0 || slot->kind.in_mpi ||
        slot->path == NONE || samples.totals.items->is_in_leaf) {
        merge_slot(blame, slot, at, is_in_mean);
        return;
    }
    EACH (total, samples.totals)
        seen += seen_critical_of(&samples, total);

    double open_share = ((double)slot->critical - seen) / fmax(1, (double)slot->in_window - seen);

    EACH (total, samples.totals) {
        double own = seen_critical_of(&samples, total);

        in_window += in_window_of(&samples, total);
        critical += own + fmax(0, open_share) * (in_window_of(&samples, total) - own);

        /* Rounding the running sums keeps the slot's own. */
        struct path_time part = {total->path, slot->kind, scaled(1, in_window) - given.in_window,
                                 .critical = scaled(1, critical) - given.critical};

        merge_slot(blame, &part, at, is_in_mean);
        given.in_window += part.in_window;
        given.critical += part.critical;
    }
}

static void sum_thread_times(const struct thread_blame *local, const struct cursor *at)
{
    struct mpi_run *run = local->blame->run;
    struct thread_times *times = &run->waits.threads[at->index];
    uint64_t recorded = 0;

    times->team_part = times->team_part ?: local->team_part;

    bool only_serves = at->location->thread > 0 && times->team_part == SERVES_TEAMS;

    EACH (slot, local->slots) {
        times->all += slot->in_window;
        times->outside_mpi += slot->kind.in_mpi ? 0 : slot->in_window;
        if (slot->kind.in_mpi || slot->kind.is_idle || (only_serves && !slot->kind.in_parallel))
            continue;
        times->busy += slot->in_window;
        times->io += slot->kind.in_io ? slot->in_window : 0;
        if (slot->path != NONE &&
            !is_root(&at->trace->functions.items[trace_path(at->trace, slot->path).function]))
            recorded += slot->in_window;
    }
    judge_thread(run, at->index, recorded);
}

/* Takes over the serial time of the rank whose threads have all been merged. */
static void end_rank(struct blame *blame)
{
    struct waits *waits = &blame->run->waits;

    EACH (slot, blame->serial) {
        ARRAY_RESERVE(waits->serial_time, slot->path + 1)[slot->path] += slot->in_window;
        if (slot->path >= waits->serial_time.count)
            waits->serial_time.count = slot->path + 1;
    }
    blame->serial.count = 0;
}

static void merge(void *result, void *state, const struct cursor *at)
{
    struct blame *blame = result;
    struct waits *waits = &blame->run->waits;
    struct thread_blame *local = state;

    pass_time(local, at->time > local->since ? at->time : local->since);
    while (weights_change_by(&local->weights, UINT64_MAX))
        apply_change(local);
    if (local->totals != NULL)
        add_totals(local, at->location);
    sum_thread_times(local, at);

    const struct thread_times *times = &waits->threads[at->index];
    bool is_in_mean = trace_selects(at->trace, at->location) && times->works;

    if (at->location->thread == 0)
        end_rank(blame);
    else if (times->works && times->team_part != SERVES_TEAMS)
        blame->serial.count = 0;
    EACH (slot, local->slots)
        merge_divided(blame, slot, at, is_in_mean);
    EACH (excess, local->excesses.all)
        add_excess(&blame->excesses, excess->key, excess->ticks);
    blame->threads += is_in_mean;
    waits->window_has_pause |= local->has_pause;
    map_free(&local->slot_index);
    excesses_free(&local->excesses);
    free(local->slots.items);
    free(local->stack.items);
    free(local->pending.items);
    free(local->weights.open.items);
    free(local);
}

static const struct analysis blame_analysis = {.reads = READS_EVENTS,
                                               .events = EVENTS_THREADS | EVENTS_PROGRAM,
                                               .needs_paths = true,
                                               .sees_all = true,
                                               .begin = begin,
                                               .enter = enter,
                                               .leave = leave,
                                               .event = see_event,
                                               .merge = merge};

void blame_functions(struct mpi_run *run, struct trace *trace)
{
    struct blame blame = {.run = run, .plan = plan_weights(run)};

    /* A rank without samples would seem to spend no time in any sampled function. */
    run->waits.has_samples = stacks_with_calls(trace) != NULL && unsampled_rank(trace) == NULL;
    if (run->waits.has_samples)
        blame.evidence = read_evidence(run, stacks_with_calls(trace), &blame.plan);
    trace_want_into(trace, &blame_analysis, &blame);
    trace_read(trace);
    end_rank(&blame);

    struct parties *parties = find_parties(run);

    name_causes(run, &blame.excesses, parties);
    if (run->waits.has_samples)
        name_sampled_causes(run, &blame.evidence, parties);
    free(parties);
    /* Totals do not place a phase in time, so its length is what they have of it. */
    if (run->estimate != NULL && trace->view.phase != NULL) {
        run->waits.length = 0;
        EACH (process, trace->processes)
            if (is_selected_rank(process))
                run->waits.length =
                    fmax(run->waits.length, (double)run->waits.threads[process->first].all);
    }
    list_critical_path(run, blame.paths, blame.threads);
    excesses_free(&blame.excesses);
    free(blame.paths.items);
    free(blame.serial.items);
    evidence_free(&blame.evidence);
    weight_plan_free(&blame.plan);
}
