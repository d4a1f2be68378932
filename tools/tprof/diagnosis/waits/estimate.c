/* Divides the time that a thread's totals have beyond its kept calls into waits and the rest. */
#include "tools/tprof/diagnosis/waits/estimate.h"

#include "tools/tprof/reader/gaps.h"

#include <math.h>

/* A stall takes at least this share of its slice. */
#define LEAST_STALL 0.01
/* A function is blamed for unseen waits if it explains at least this share of them. */
#define LEAST_EXPLAINED 0.05
/* No network is taken to move fewer bytes in a second. */
#define SLOWEST_RATE 1e8

struct estimator {
    struct mpi_run *run;
    struct wait_totals *totals;
    size_t next_thread;
    bool has_all_ranks;
};

/* The calls of one cell that are no samples. */
struct share {
    const struct slice_cell *cell;
    uint32_t place;
    struct usual_wait usual;
    struct sample_pool pool;
    double calls, ticks;
    double wait;   /* what its pool, or else the shortest call, suggests */
    double excess; /* the time that this does not explain */
    double stall;  /* the part of that which a busy rank explains */
    double unseen; /* the waits that no sample stands for */
};

struct thread_estimate {
    const struct estimator *estimator;
    const struct location *location;
    struct thread_notes *notes;
    struct thread_totals *totals;
    struct map path_index;
    struct call_samples samples;
    ARRAY(struct share) shares; /* of one slice */
};

/* What one call takes if it does not wait. The last rank to enter a collective shows that, but a
 * receive may wait every time. */
static double least_time(const struct mpi_run *run, const struct share *share)
{
    const struct slice_cell *cell = share->cell;
    double shortest = shortest_like(run->estimate, cell);
    double slowest = LATENCY_SECONDS + cell->bytes / fmax(cell->calls, 1) / SLOWEST_RATE;

    return is_collective_wait(share->usual.kind)
               ? shortest
               : fmin(shortest, slowest * (double)run->trace->ticks_per_second);
}

static double ticks_with_spins(const struct thread_estimate *local, const struct slice_cell *cell)
{
    bool is_poll = local->estimator->run->roles[cell->function].flags & ROLE_POLL;

    return cell->ticks * (1 + (is_poll ? local->notes->spin_ratio : 0));
}

static struct share share_of(struct thread_estimate *local, const struct slice_cell *cell)
{
    struct mpi_run *run = local->estimator->run;
    struct share share = {
        cell, place_at(run, cell->path, cell->site),
        usual_wait_of(run->roles[cell->function], cell->receives, cell->ends_collectives),
        .calls = 0};

    share.pool = pool_at(&local->samples, share.place, cell->slice);

    const struct sample_sums *pool = &share.pool.sums;
    const struct sample_cell *own = share.pool.own;

    share.calls = fmax(0, cell->calls - (own != NULL ? own->sums.calls : 0));
    share.ticks = fmax(0, cell->ticks - (own != NULL ? own->covered : 0));
    /* The totals count single polls, and the samples whole loops of them. */
    if (pool->calls > 0 && run->roles[cell->function].flags & ROLE_POLL) {
        share.ticks = fmax(0, ticks_with_spins(local, cell) - (own != NULL ? own->covered : 0));
        share.calls = share.ticks * pool->calls / pool->ticks;
    }
    if (pool->calls > 0) {
        double expected = share.calls * pool->ticks / pool->calls;

        share.excess = fmax(0, share.ticks - expected);
        share.wait = share.calls * pool->wait / pool->calls -
                     share.pool.first->slope * fmax(0, expected - share.ticks);
        share.wait = fmin(fmax(share.wait, 0), share.ticks - share.excess);
    } else if (local->estimator->has_all_ranks) {
        if (share.usual.is_likely)
            share.wait = fmax(0, share.ticks - share.calls * least_time(run, &share));
        share.excess = share.ticks - share.wait;
    }
    return share;
}

/* The busiest rank but the thread's own, or NULL. */
static const struct busy_rank *late_rank(const struct thread_estimate *local, uint32_t slice)
{
    const struct busy_rank *busiest = local->estimator->run->estimate->surveys[slice].busiest;
    const struct busy_rank *late = &busiest[busiest->rank == local->location->process];

    return late->rank != NONE ? late : NULL;
}

/* Ranks that keep in step wait at least as long as they work less than the busiest. What the
 * windows do not explain of that is a stall, as far as calls that can wait have time left over. */
static void find_stall(struct thread_estimate *local, uint32_t slice, double outside)
{
    struct estimate *estimate = local->estimator->run->estimate;
    const struct busy_rank *late = late_rank(local, slice);
    const struct totals_stretch *span = &estimate->slices.items[slice];
    double stall = late != NULL ? late->outside - outside : 0, room = 0;

    EACH (share, local->shares) {
        stall -= share->wait + (share->pool.own != NULL ? share->pool.own->sums.wait : 0);
        room += share->usual.can_wait ? share->excess : 0;
    }
    stall = fmin(stall, room);
    if (stall <= LEAST_STALL * (double)(span->end - span->begin))
        return;
    EACH (share, local->shares)
        share->stall = share->usual.can_wait ? stall * share->excess / room : 0;
    estimate->surveys[slice].stall = fmax(estimate->surveys[slice].stall, stall);
}

/* Lets the samples stand for a share. Returns the waits for which they cannot. */
static double weigh_pool(struct share *share)
{
    const struct sample_sums *pool = &share->pool.sums;

    share->wait += share->pool.first->slope * (share->excess - share->stall);
    for (struct sample_cell *cell = share->pool.first; cell < share->pool.end; cell++) {
        cell->more_calls += share->calls / pool->calls;
        if (pool->wait > 0)
            cell->more_wait += share->wait / pool->wait;
        if (pool->ticks > pool->wait)
            cell->more_rest +=
                (share->ticks - share->wait - share->stall) / (pool->ticks - pool->wait);
    }
    return share->stall + (pool->wait > 0 ? 0 : share->wait);
}

static bool only_synchronises(const struct share *share)
{
    return share->usual.kind == WAIT_AT_BARRIER || share->usual.kind > EARLY_SCAN;
}

static bool is_tiny(const struct share *share)
{
    return !only_synchronises(share) &&
           share->cell->bytes < TINY_BYTES * fmax(share->cell->calls, share->cell->messages);
}

/* `all` is the sum of the thread's unseen waits in the slice. */
static void add_unseen(const struct thread_estimate *local, const struct share *share, double all)
{
    double wait = share->unseen;
    struct mpi_run *run = local->estimator->run;
    const struct slice_cell *cell = share->cell;
    const struct busy_rank *late = late_rank(local, cell->slice);
    struct place *place = &run->waits.places.items[share->place];
    bool is_sampled = share->pool.sums.calls > 0;
    bool moves_data = share->usual.can_wait || cell->messages > 0 || cell->receives;
    bool is_latency = share->stall == 0 && is_tiny(share) &&
                      trace_seconds(run->trace, wait) < LATENCY_SECONDS * share->calls;
    double rest = is_sampled ? 0 : share->ticks - wait;

    if (run->roles[cell->function].flags & ROLE_FILE)
        rest = 0;
    place->calls += is_sampled ? 0 : scaled(1, share->calls);
    if (!moves_data || only_synchronises(share)) {
        place->other_time += scaled(1, rest);
    } else if (is_tiny(share)) {
        place->tiny_time += scaled(1, rest + (is_latency ? wait : 0));
        place->tiny_messages += is_sampled ? 0 : scaled(1, cell->messages);
    } else {
        place->transfer_time += scaled(1, rest);
    }
    if (wait < 1 || late == NULL)
        return;
    local->notes->file_wait += run->roles[cell->function].flags & ROLE_FILE ? wait : 0;

    double explained = fmin(late->lead / all, 1);
    /* Samples that wait already stand for these calls. Beside others, a stall is one wait. */
    double count = !is_sampled ? share->calls : share->pool.sums.wait == 0 && share->calls >= 1;

    add_unseen_waits(
        local->estimator->totals,
        (struct wait_row){
            share->usual.kind, share->place, local->location->process, .count = scaled(1, count),
            .longest = scaled(1, fmax(0, (double)cell->longest - least_time(run, share)))},
        (struct cause){.rank = late->rank,
                       .function = explained >= LEAST_EXPLAINED ? late->function : NONE,
                       .path = explained >= LEAST_EXPLAINED ? late->path : NONE,
                       .explained = explained,
                       .time = scaled(1, wait),
                       .latency_time = is_latency ? scaled(1, wait) : 0});
}

static struct summed_path *total_of(struct thread_estimate *local, const struct slice_cell *cell)
{
    uint32_t index = map_number(&local->path_index, cell->path);

    if (index == local->totals->paths.count)
        *ARRAY_ADD(local->totals->paths) = (struct summed_path){cell->path, cell->kind, .own = 0};
    return &local->totals->paths.items[index];
}

static void estimate_slice(struct thread_estimate *local, const struct slice_cell *first,
                           const struct slice_cell *end)
{
    struct mpi_run *run = local->estimator->run;
    bool is_main = local->location->thread == 0;
    bool leads = is_main && run->estimate->surveys[first->slice].leader == local->location->process;
    double outside = 0, unseen = 0;

    local->shares.count = 0;
    for (const struct slice_cell *cell = first; cell < end; cell++) {
        bool is_finalize = cell->is_call && run->roles[cell->function].flags & ROLE_FINALIZE;

        total_of(local, cell)->own += cell->own;
        total_of(local, cell)->leading += leads && !is_finalize ? cell->own : 0;
        outside += cell->kind.in_mpi ? 0 : cell->unpaused;
        if (cell->is_call && !is_finalize && run->waits.places.count < MAX_PLACES)
            *ARRAY_ADD(local->shares) = share_of(local, cell);
    }
    if (is_main)
        find_stall(local, first->slice, outside);
    EACH (share, local->shares) {
        share->unseen = share->pool.sums.calls > 0 ? weigh_pool(share) : share->wait + share->stall;

        double wait =
            share->wait + share->stall + (share->pool.own != NULL ? share->pool.own->sums.wait : 0);

        if (!(run->roles[share->cell->function].flags & ROLE_FILE))
            run->estimate->transfers += ticks_with_spins(local, share->cell) - wait;
        total_of(local, share->cell)->leading -= leads ? wait : 0;
        total_of(local, share->cell)->unseen += share->unseen;
        unseen += share->unseen;
    }
    EACH (share, local->shares)
        if (trace_selects(run->trace, local->location))
            add_unseen(local, share, unseen);
}

static void estimate_thread(void *context, const struct slice_times *times)
{
    struct estimator *estimator = context;
    struct mpi_run *run = estimator->run;
    struct thread_estimate local = {estimator, &run->trace->locations.items[times->location],
                                    &run->notes[times->location],
                                    .totals = &run->estimate->threads[times->location]};
    const struct mpi_thread *thread = NULL;

    if (estimator->next_thread < run->threads.count &&
        run->threads.items[estimator->next_thread].location == times->location)
        sample_calls(run, thread = &run->threads.items[estimator->next_thread++], &local.samples);
    for (size_t first = 0, end = 1; end <= times->cells.count; end++)
        if (end == times->cells.count ||
            times->cells.items[end].slice != times->cells.items[first].slice) {
            estimate_slice(&local, times->cells.items + first, times->cells.items + end);
            first = end;
        }
    if (thread != NULL) {
        struct call_weight *weights = weigh_calls(thread, &local.samples);

        sum_thread(estimator->totals, thread, weights);
        free(weights);
    }
    EACH (correction, times->corrections)
        *ARRAY_ADD(local.totals->corrections) = *correction;
    map_free(&local.path_index);
    free(local.shares.items);
}

void estimate_waits(struct mpi_run *run)
{
    struct estimator estimator = {run, begin_sums(run),
                                  .has_all_ranks = run->trace->rank_count > 1 &&
                                                   !(gaps_of_ranks(run->trace) & GAP_UNRECORDED)};

    read_slice_times(run, NULL, estimate_thread, &estimator);
    end_sums(estimator.totals);
}
