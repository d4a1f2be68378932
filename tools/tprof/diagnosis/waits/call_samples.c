/* Sums a thread's kept calls by place and slice, and gives each the weight of those that it stands
 * for. A call that a gap cuts, or that lacks a partner, is left out: the totals have its time. */
#include "tools/tprof/diagnosis/waits/estimate.h"

#include <math.h>

/* A slice is judged by so much time that the longest call in it fits this many times. */
#define POOL_CALLS 12

struct call_sample {
    uint32_t call, cell;
    double ticks, wait;
};

static int by_place_and_slice(const void *left, const void *right)
{
    const struct sample_cell *a = left, *b = right;

    return COMPARE(a->place, b->place) ?: COMPARE(a->slice, b->slice);
}

static uint32_t cell_at(struct call_samples *samples, struct map *index, uint32_t place,
                        uint32_t slice)
{
    uint32_t number = map_number(index, map_key(place, slice));

    if (number == samples->cells.count)
        *ARRAY_ADD(samples->cells) = (struct sample_cell){place, slice, .covered = 0};
    return number;
}

static void add_sample(const struct mpi_run *run, const struct mpi_thread *thread,
                       struct call_samples *samples, struct map *index, struct call_sample sample)
{
    struct stretches slices = run->estimate->slices;
    const struct mpi_call *call = &thread->calls.items[sample.call];
    struct span span = {call->enter, call_leave(thread, call)};

    for (uint32_t slice = slice_at(slices, span.begin);; slice++) {
        bool is_last = slice + 1 == slices.count || span.end <= slices.items[slice].end;
        uint64_t end = is_last ? span.end : slices.items[slice].end;

        sample.cell = cell_at(samples, index, call->place, slice);
        samples->cells.items[sample.cell].covered +=
            (double)time_in_window(run, thread->rank, span.begin, end);
        span.begin = end;
        if (is_last)
            break;
    }

    struct sample_cell *cell = &samples->cells.items[sample.cell];

    cell->sums.calls++;
    cell->sums.ticks += sample.ticks;
    cell->sums.wait += sample.wait;
    cell->longest = fmax(cell->longest, sample.ticks);
    *ARRAY_ADD(samples->calls) = sample;
}

/* Sorts the cells. `index` has their numbers from before. */
static void sort_cells(struct call_samples *samples, const struct map *index)
{
    uint32_t *moved = xcalloc(samples->cells.count + 1, sizeof *moved);

    SORT(samples->cells, by_place_and_slice);
    EACH (cell, samples->cells)
        moved[map_get(index, map_key(cell->place, cell->slice))] = cell - samples->cells.items;
    EACH (sample, samples->calls)
        sample->cell = moved[sample->cell];
    free(moved);
}

/* Compares the calls that are longer than their cell's mean with that mean. */
static void find_slopes(struct call_samples *samples)
{
    struct sample_cell *cells = samples->cells.items;
    struct sample_sums *above = xcalloc(samples->cells.count + 1, sizeof *above);

    EACH (sample, samples->calls) {
        const struct sample_sums *sums = &cells[sample->cell].sums;

        if (sample->ticks * sums->calls > sums->ticks) {
            above[sample->cell].ticks += sample->ticks - sums->ticks / sums->calls;
            above[sample->cell].wait += sample->wait - sums->wait / sums->calls;
        }
    }
    for (size_t first = 0, end = 0; first < samples->cells.count;) {
        struct sample_sums more = {0}, all = {0};

        for (; end < samples->cells.count && cells[end].place == cells[first].place; end++) {
            more =
                (struct sample_sums){0, more.ticks + above[end].ticks, more.wait + above[end].wait};
            all = (struct sample_sums){0, all.ticks + cells[end].sums.ticks,
                                       all.wait + cells[end].sums.wait};
        }
        more = more.ticks > 0 ? more : all;
        for (; first < end; first++)
            cells[first].slope = more.ticks > 0 ? fmin(fmax(more.wait / more.ticks, 0), 1) : 0;
    }
    free(above);
}

void sample_calls(struct mpi_run *run, const struct mpi_thread *thread,
                  struct call_samples *samples)
{
    struct map index = {0};
    size_t end = 0;

    for (uint32_t i = 0; i < thread->calls.count; i++) {
        const struct mpi_call *call = &thread->calls.items[i];
        size_t first = end;

        while (end < thread->ops.count && thread->ops.items[end].call == i)
            end++;

        uint64_t leave = call_leave(thread, call);
        uint64_t until = first < end ? wait_of(run, thread, first, end).end : call->enter;
        uint64_t ticks = event_time_in_view(run, thread->rank, call->enter, leave);

        if (ticks == 0 || is_finalize(run, thread, call) ||
            !is_sample(run, thread, call, first, end))
            continue;
        if (!call->is_file)
            run->estimate->sampled_transfers +=
                (double)weighted_time(run, thread->rank, until, leave);
        add_sample(run, thread, samples, &index,
                   (struct call_sample){
                       i, 0, (double)ticks,
                       (double)event_time_in_view(run, thread->rank, call->enter, until)});
    }
    sort_cells(samples, &index);
    find_slopes(samples);
    map_free(&index);
}

static void add_to_pool(struct sample_pool *pool, const struct sample_cell *cell)
{
    pool->sums.calls += cell->sums.calls;
    pool->sums.ticks += cell->sums.ticks;
    pool->sums.wait += cell->sums.wait;
    pool->longest = fmax(pool->longest, cell->longest);
}

struct sample_pool pool_at(const struct call_samples *samples, uint32_t place, uint32_t slice)
{
    struct sample_cell *cells = samples->cells.items, key = {place, slice, .covered = 0};
    size_t low = 0, high = samples->cells.count;
    struct sample_pool pool = {0};

    if (high == 0)
        return pool;
    while (low < high) {
        size_t middle = (low + high) / 2;

        if (by_place_and_slice(&cells[middle], &key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    while (pool.sums.ticks <= POOL_CALLS * pool.longest) {
        uint32_t back =
            low > 0 && cells[low - 1].place == place ? slice - cells[low - 1].slice : NONE;
        uint32_t ahead = high < samples->cells.count && cells[high].place == place
                             ? cells[high].slice - slice
                             : NONE;

        if (back == NONE && ahead == NONE)
            break;
        if (ahead == 0)
            pool.own = &cells[high];
        if (back <= ahead)
            add_to_pool(&pool, &cells[--low]);
        if (ahead <= back)
            add_to_pool(&pool, &cells[high++]);
    }
    pool.first = cells + low;
    pool.end = cells + high;
    return pool;
}

struct call_weight *weigh_calls(const struct mpi_thread *thread, struct call_samples *samples)
{
    struct call_weight *weights = xcalloc(thread->calls.count + 1, sizeof *weights);
    double *owed = xcalloc(samples->cells.count + 1, sizeof *owed);

    EACH (sample, samples->calls) {
        const struct sample_cell *cell = &samples->cells.items[sample->cell];
        /* The counts are whole numbers, so what rounding leaves goes to the next call. */
        double calls = round(owed[sample->cell] += 1 + cell->more_calls);

        owed[sample->cell] -= calls;
        weights[sample->call] =
            (struct call_weight){scaled(1, calls), 1 + cell->more_wait, 1 + cell->more_rest};
    }
    free(owed);
    free(samples->cells.items);
    free(samples->calls.items);
    return weights;
}
