/* Finds the ranks that others may wait for in each slice, and what keeps them busy. */
#include "tools/tprof/diagnosis/waits/estimate.h"

#include <math.h>

/* A rank leads if it is busier than the mean by this share of the slice. */
#define LEAST_LEAD 0.01

struct survey {
    struct mpi_run *run;
    uint32_t ranks;
    struct map path_index;    /* by slice and path */
    ARRAY(double) path_times; /* of all main threads */
    uint64_t *mpi_times;      /* for each process, summed over its threads */
};

static uint64_t shortest_key(const struct slice_cell *cell)
{
    return map_key(cell->function,
                   totals_size_class((uint64_t)fmin(cell->bytes / cell->calls, 0x1p62)));
}

double shortest_like(const struct estimate *estimate, const struct slice_cell *cell)
{
    uint32_t index =
        cell->calls > 0 ? map_get(&estimate->shortest_index, shortest_key(cell)) : NONE;

    return index != NONE ? (double)estimate->shortest.items[index] : 0;
}

static void see_call(struct estimate *estimate, const struct slice_cell *cell)
{
    uint32_t index = map_number(&estimate->shortest_index, shortest_key(cell));

    if (index == estimate->shortest.count)
        *ARRAY_ADD(estimate->shortest) = UINT64_MAX;
    if (cell->shortest < estimate->shortest.items[index])
        estimate->shortest.items[index] = cell->shortest;
}

static void see_rank(struct slice_survey *slice, uint32_t rank, double outside)
{
    struct busy_rank *busiest = slice->busiest, own = {rank, outside, NONE, NONE, 0};

    slice->outside += outside;
    if (busiest[0].rank == NONE || outside > busiest[0].outside) {
        busiest[1] = busiest[0];
        busiest[0] = own;
    } else if (busiest[1].rank == NONE || outside > busiest[1].outside) {
        busiest[1] = own;
    }
}

static void see_main_thread(struct survey *survey, uint32_t rank, const struct slice_times *times)
{
    struct estimate *estimate = survey->run->estimate;
    double *outside = xcalloc(estimate->slices.count, sizeof *outside);

    EACH (cell, times->cells) {
        if (cell->kind.in_mpi)
            continue;

        uint32_t index = map_number(&survey->path_index, map_key(cell->slice, cell->path));

        if (index == survey->path_times.count)
            *ARRAY_ADD(survey->path_times) = 0;
        survey->path_times.items[index] += cell->unpaused;
        outside[cell->slice] += cell->unpaused;
    }
    for (size_t i = 0; i < estimate->slices.count; i++)
        see_rank(&estimate->surveys[i], rank, outside[i]);
    survey->ranks++;
    free(outside);
}

static void see_thread(void *context, const struct slice_times *times)
{
    struct survey *survey = context;
    struct mpi_run *run = survey->run;
    const struct location *location = &run->trace->locations.items[times->location];
    struct thread_notes *notes = &run->notes[times->location];

    EACH (cell, times->cells) {
        if (cell->is_call && cell->calls > 0 && cell->shortest != UINT64_MAX)
            see_call(run->estimate, cell);
        if (cell->is_call && run->roles[cell->function].flags & ROLE_FILE)
            notes->file_time += cell->ticks;
        if (cell->is_call && run->roles[cell->function].flags & ROLE_POLL)
            notes->summed_spin += cell->ticks * notes->spin_ratio;
    }
    if (location->thread == 0)
        see_main_thread(survey, location->process, times);
    survey->mpi_times[location->process] += times->mpi_time + scaled(1, notes->summed_spin);
    run->waits.threads[times->location].team_part = times->team_part;
    run->waits.window_has_pause |= times->has_pause;
}

static void name_delays(void *context, const struct slice_times *times)
{
    const struct survey *survey = context;
    uint32_t rank = survey->run->trace->locations.items[times->location].process;

    EACH (cell, times->cells) {
        struct slice_survey *slice = &survey->run->estimate->surveys[cell->slice];
        struct busy_rank *busy = &slice->busiest[slice->busiest[0].rank != rank];
        uint32_t index = map_get(&survey->path_index, map_key(cell->slice, cell->path));

        if (busy->rank != rank || index == NONE || cell->path == NONE)
            continue;

        double others = (survey->path_times.items[index] - cell->unpaused) / (survey->ranks - 1);

        if (cell->unpaused - others > busy->lead)
            *busy = (struct busy_rank){rank, busy->outside, cell->function, cell->path,
                                       cell->unpaused - others};
    }
}

static void find_delays(struct survey *survey)
{
    const struct trace *trace = survey->run->trace;
    const struct estimate *estimate = survey->run->estimate;
    bool *wanted = xcalloc(trace->locations.count, sizeof *wanted);

    for (size_t i = 0; i < estimate->slices.count; i++)
        for (size_t place = 0; place < COUNT_OF(estimate->surveys->busiest); place++)
            wanted[trace->processes.items[estimate->surveys[i].busiest[place].rank].first] = true;
    read_slice_times(survey->run, wanted, name_delays, survey);
    free(wanted);
}

static void find_leaders(const struct survey *survey)
{
    struct estimate *estimate = survey->run->estimate;
    uint32_t next = NONE;

    for (size_t i = estimate->slices.count; i-- > 0;) {
        struct slice_survey *slice = &estimate->surveys[i];
        const struct totals_stretch *span = &estimate->slices.items[i];

        if (next == NONE || slice->busiest->outside - slice->outside / survey->ranks >
                                LEAST_LEAD * (double)(span->end - span->begin))
            next = slice->busiest->rank;
        slice->leader = next;
    }
}

/* Totals do not say when calls overlap on a rank's threads. They are taken to do so as much as the
 * kept ones, for which `mpi_time` is known. */
static void set_mpi_times(struct mpi_run *run, const uint64_t *sums)
{
    const struct trace *trace = run->trace;
    uint64_t *kept = xcalloc(trace->processes.count, sizeof *kept), *times = run->waits.mpi_time;
    uint32_t *threads = xcalloc(trace->processes.count, sizeof *threads);

    EACH (thread, run->threads) {
        threads[thread->rank]++;
        EACH (call, thread->calls)
            if (!is_finalize(run, thread, call) && !call->is_file)
                kept[thread->rank] +=
                    event_time_in_view(run, thread->rank, call->enter, call_leave(thread, call));
    }
    for (uint32_t rank = 0; rank < trace->rank_count; rank++) {
        uint64_t most = trace_time_in_view(trace, rank, 0, trace->length);
        uint64_t time = times[rank] < kept[rank]
                            ? scaled(sums[rank], (double)times[rank] / (double)kept[rank])
                            : sums[rank];

        times[rank] = threads[rank] > 1 && time > most ? most : time;
    }
    free(threads);
    free(kept);
}

void survey_slices(struct mpi_run *run)
{
    const struct trace *trace = run->trace;
    struct estimate *estimate = run->estimate = xcalloc(1, sizeof *estimate);
    struct survey survey = {run, .mpi_times = xcalloc(trace->processes.count, sizeof(uint64_t))};

    estimate->slices = trace_slices(trace);
    estimate->surveys = xcalloc(estimate->slices.count, sizeof *estimate->surveys);
    estimate->threads = xcalloc(trace->locations.count, sizeof *estimate->threads);
    for (size_t i = 0; i < estimate->slices.count; i++)
        estimate->surveys[i].busiest[0].rank = estimate->surveys[i].busiest[1].rank = NONE;
    read_slice_times(run, NULL, see_thread, &survey);
    if (survey.ranks > 1)
        find_delays(&survey);
    find_leaders(&survey);
    set_mpi_times(run, survey.mpi_times);
    map_free(&survey.path_index);
    free(survey.path_times.items);
    free(survey.mpi_times);
}

void free_estimate(struct mpi_run *run)
{
    struct estimate *estimate = run->estimate;

    if (estimate == NULL)
        return;
    for (size_t i = 0; i < run->waits.location_count; i++) {
        free(estimate->threads[i].paths.items);
        free(estimate->threads[i].corrections.items);
    }
    map_free(&estimate->shortest_index);
    free(estimate->shortest.items);
    free(estimate->surveys);
    free(estimate->threads);
    free(estimate);
    run->estimate = NULL;
}
