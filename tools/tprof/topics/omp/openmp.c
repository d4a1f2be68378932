#include "tools/tprof/topics/omp/openmp.h"
#include "common/base/sort.h"
#include "tools/tprof/reader/summed.h"
#include "tools/tprof/topics/omp/thread_waits.h"

#include <math.h>
#include <stdlib.h>

struct openmp_state {
    struct openmp result; /* first, so that a pointer to one is a pointer to the other */
    struct construct_table constructs;
    uint8_t *activities;
};

/* The indexes of the result's rows, by their keys. */
struct rows {
    struct map regions, barriers, locks;
    ARRAY(struct worst) worst; /* for each region */
};

struct worst {
    uint32_t process;
    double of_process, most;
};

static void *create(const struct trace *trace)
{
    struct openmp_state *sums = xcalloc(1, sizeof *sums);

    sums->activities = xcalloc(trace->functions.count + 1, 1);
    for (size_t i = 0; i < trace->functions.count; i++) {
        sums->activities[i] = activity_of(&trace->functions.items[i]);
        /* Of a summed run, not even an analysis that sees all gets the regions outside the view. */
        if (sums->activities[i] == ACTIVITY_PARALLEL && trace_is_summed(trace) &&
            view_limits_time(&trace->view))
            sums->result.has_regions = sums->result.has_locks = true;
    }
    sums->result.processes = xcalloc(trace->processes.count + 1, sizeof(struct omp_process));
    return sums;
}

static void *begin(void *result, const struct cursor *at)
{
    const struct openmp_state *sums = result;

    if (at->location->kind != LOCATION_THREAD || !trace_selects(at->trace, at->location))
        return NULL;
    return thread_waits_new(sums->activities, at->index);
}

static void add_totals(struct construct_totals *sum, const struct construct_totals *part)
{
    sum->calls += part->calls;
    sum->time += part->time;
    sum->forks += part->forks;
    sum->nested_forks += part->nested_forks;
    sum->around = sum->around ?: part->around;
    if (part->shortest < sum->shortest)
        sum->shortest = part->shortest;
    if (part->longest > sum->longest)
        sum->longest = part->longest;
}

/* A region that was forked in a pause would pass for serial time: if it outlasts the pause, or if
 * the main thread did not see the pause because another thread made it. */
static bool is_serial_time_known(const struct properties *properties,
                                 const struct thread_waits *main_thread)
{
    return property_text(properties, PROPERTY_OPENMP_PAUSED_FORK) == NULL &&
           (main_thread->has_paused || !(property_number(properties, PROPERTY_PAUSED_SECONDS) > 0));
}

static void merge(void *result, void *local, const struct cursor *at)
{
    struct openmp_state *sums = result;
    struct thread_waits *waits = local;
    const struct process *owner = &at->trace->processes.items[at->location->process];
    struct omp_process *process = &sums->result.processes[at->location->process];
    const struct omp_thread *thread = &waits->thread;

    thread_waits_advance(waits, at);
    for (uint32_t i = 0; i < waits->constructs.values.count; i++) {
        uint32_t sum =
            construct_table_find(&sums->constructs, intern_key(&waits->constructs.keys, i));

        add_totals(&sums->constructs.values.items[sum], &waits->constructs.values.items[i]);
    }
    if (thread->in_teams + thread->lock_wait + thread->signal_wait > 0)
        *ARRAY_ADD(sums->result.threads) = *thread;
    process->lock_wait += thread->lock_wait;
    if (at->index == owner->first) {
        bool is_known = is_serial_time_known(&owner->properties, waits);

        process->serial = is_known ? waits->serial : NAN;
        process->serial_outside_mpi = is_known ? waits->serial_outside_mpi : NAN;
    }
    thread_waits_free(waits);
}

static uint32_t team_size(const struct trace *trace, uint32_t team)
{
    const struct group *group = team != NONE ? trace->comms.items[team].group : NULL;

    return group != NULL && group->size > 0 ? group->size : 1;
}

static uint32_t region_row(struct openmp *result, struct rows *rows, uint32_t function)
{
    uint32_t row = map_number(&rows->regions, function);

    if (row >= rows->worst.count) {
        *ARRAY_ADD(result->regions) = (struct omp_region){
            .function = function, .smallest_team = NONE, .worst_process = NONE, .is_nested = true};
        *ARRAY_ADD(rows->worst) = (struct worst){.process = NONE};
    }
    return row;
}

static void add_region(struct openmp *result, struct rows *rows, const struct construct_key *key,
                       const struct construct_totals *totals, uint32_t size)
{
    uint32_t row = region_row(result, rows, key->function);
    struct omp_region *region = &result->regions.items[row];

    region->calls += totals->calls;
    region->time += (double)totals->time;
    region->mean_team += (double)totals->calls * size;
    region->is_nested &= totals->forks > 0 && totals->nested_forks == totals->forks;
    if (size < region->smallest_team)
        region->smallest_team = size;
    if (size > region->largest_team)
        region->largest_team = size;
}

/* Only the forking thread knows whether a region is nested, so its counts divide the workers'
 * waits.
 */
static double outermost_share(const struct construct_table *constructs,
                              const struct construct_key *barrier)
{
    struct construct_key key = {barrier->region, barrier->region, barrier->team, NONE,
                                barrier->process};
    const struct construct_totals *region;
    uint32_t index;

    if (!intern_find(&constructs->keys, &key, sizeof key, &index))
        return 1;
    region = &constructs->values.items[index];
    return region->forks > 0 ? 1 - (double)region->nested_forks / (double)region->forks : 1;
}

/* Constructs come in the order of the locations, and so process by process. */
static void note_worst(struct omp_region *region, struct worst *worst, uint32_t process,
                       double imbalance)
{
    worst->of_process = imbalance + (worst->process == process ? worst->of_process : 0);
    worst->process = process;
    if (worst->of_process > worst->most) {
        worst->most = worst->of_process;
        region->worst_process = process;
    }
}

static void add_barrier(struct openmp_state *sums, struct rows *rows,
                        const struct construct_key *key, const struct construct_totals *totals,
                        uint32_t size)
{
    struct openmp *result = &sums->result;
    uint32_t row = region_row(result, rows, key->region);
    struct omp_region *region = &result->regions.items[row];
    double imbalance = (double)totals->time / size;
    double cost = (double)totals->calls * (double)totals->shortest / size;

    region->imbalance += imbalance;
    region->gain += fmax(imbalance - cost, 0);
    note_worst(region, &rows->worst.items[row], key->process, imbalance);
    result->processes[key->process].imbalance +=
        imbalance * outermost_share(&sums->constructs, key);

    row = map_number(&rows->barriers, map_key(key->function, key->region));
    if (row == result->barriers.count)
        *ARRAY_ADD(result->barriers) = (struct omp_barrier){key->function, key->region, 0};
    result->barriers.items[row].imbalance += imbalance;
}

static void add_lock(struct openmp *result, struct rows *rows, const struct construct_key *key,
                     const struct construct_totals *totals)
{
    uint32_t row = map_number(&rows->locks, map_key(key->function, key->site));
    struct omp_lock *lock;

    if (row == result->locks.count)
        *ARRAY_ADD(result->locks) =
            (struct omp_lock){.function = key->function, .site = key->site, .region = NONE};
    lock = &result->locks.items[row];
    if (totals->around > 0)
        lock->region = totals->around - 1;
    lock->calls += totals->calls;
    lock->wait += (double)totals->time;
    lock->longest_wait = fmax(lock->longest_wait, (double)totals->longest);
}

static void add_rows(struct openmp_state *sums, const struct trace *trace)
{
    struct openmp *result = &sums->result;
    struct rows rows = {0};

    for (uint32_t i = 0; i < sums->constructs.values.count; i++) {
        const struct construct_key *key = intern_key(&sums->constructs.keys, i);
        const struct construct_totals *totals = &sums->constructs.values.items[i];

        result->has_regions |= key->region != NONE;
        result->has_locks = true;
        result->processes[key->process].is_measured |= key->region != NONE;
        if (totals->calls == 0 && totals->time == 0)
            continue;
        if (key->region == NONE)
            add_lock(result, &rows, key, totals);
        else if (key->region == key->function)
            add_region(result, &rows, key, totals, team_size(trace, key->team));
        else
            add_barrier(sums, &rows, key, totals, team_size(trace, key->team));
    }
    map_free(&rows.regions);
    map_free(&rows.barriers);
    map_free(&rows.locks);
    free(rows.worst.items);
}

/* A rank without a region counts as all serial, unless its OpenMP could not be seen. */
static void average_processes(struct openmp *result, const struct trace *trace)
{
    struct omp_process *mean = &result->mean;
    uint32_t counted = 0;

    for (size_t i = 0; i < trace->processes.count; i++) {
        const struct process *owner = &trace->processes.items[i];
        struct omp_process *process = &result->processes[i];
        bool counts = owner->selected && (process->is_measured || owner->is_rank);

        if (owner->selected)
            process->missing = property_text(&owner->properties, PROPERTY_OPENMP_MISSING);
        mean->missing = mean->missing ?: process->missing;
        if (!result->has_locks || !owner->selected)
            process->lock_wait = NAN;
        counted += counts;
        mean->lock_wait += counts ? process->lock_wait : 0;
        process->is_measured |= counts && result->has_regions && process->missing == NULL;
        if (!process->is_measured) {
            process->imbalance = process->serial = process->serial_outside_mpi = NAN;
            continue;
        }
        result->measured++;
        mean->imbalance += process->imbalance;
        mean->serial += process->serial;
        mean->serial_outside_mpi += process->serial_outside_mpi;
    }
    mean->is_measured = result->measured > 0;
    mean->imbalance /= mean->is_measured ? result->measured : NAN;
    mean->serial /= mean->is_measured ? result->measured : NAN;
    mean->serial_outside_mpi /= mean->is_measured ? result->measured : NAN;
    mean->lock_wait /= counted > 0 ? counted : NAN;
}

static int by_region_imbalance(const void *left, const void *right)
{
    const struct omp_region *a = left, *b = right;

    return COMPARE(b->imbalance, a->imbalance) ?: COMPARE(a->function, b->function);
}

static int by_barrier_imbalance(const void *left, const void *right)
{
    const struct omp_barrier *a = left, *b = right;

    return COMPARE(b->imbalance, a->imbalance)
               ?: COMPARE(a->function, b->function) ?: COMPARE(a->region, b->region);
}

static int by_wait(const void *left, const void *right)
{
    const struct omp_lock *a = left, *b = right;

    return COMPARE(b->wait, a->wait) ?: COMPARE(a->function, b->function) ?: COMPARE(a->site, b->site);
}

static void finish(void *state, const struct trace *trace)
{
    struct openmp_state *sums = state;
    struct openmp *result = &sums->result;

    add_rows(sums, trace);
    average_processes(result, trace);
    EACH (region, result->regions) {
        region->time /= result->measured;
        region->imbalance /= result->measured;
        region->gain /= result->measured;
        region->mean_team /= region->calls > 0 ? (double)region->calls : NAN;
    }
    EACH (barrier, result->barriers)
        barrier->imbalance /= result->measured;
    SORT(result->regions, by_region_imbalance);
    SORT(result->barriers, by_barrier_imbalance);
    SORT(result->locks, by_wait);
}

static void destroy(void *state)
{
    struct openmp_state *sums = state;

    free(sums->result.regions.items);
    free(sums->result.barriers.items);
    free(sums->result.locks.items);
    free(sums->result.threads.items);
    free(sums->result.processes);
    construct_table_free(&sums->constructs);
    free(sums->activities);
    free(sums);
}

/* It cuts times to the view itself, since it needs the team records that lie before the view. */
const struct analysis openmp_analysis = {
    .events = EVENTS_THREADS | EVENTS_PROGRAM,
    .sees_all = true,
    .create = create,
    .begin = begin,
    .enter = thread_waits_enter,
    .leave = thread_waits_leave,
    .event = thread_waits_event,
    .merge = merge,
    .finish = finish,
    .destroy = destroy,
};
