#include "tools/tprof/diagnosis/compare/time_parts.h"

#include "common/base/sort.h"
#include "tools/tprof/reader/gaps.h"
#include "tools/tprof/topics/io/ranks.h"
#include "tools/tprof/topics/profile/sampled/functions.h"

#include <math.h>

/* A child process counts as a worker if it works for this share of the elapsed time. */
#define WORKING_SHARE 0.1
/* A main thread that waits for this share of its threads' time leaves its processor to them. */
#define JOINING_SHARE 0.75
/* A function is one rank's own if that rank has this share of its time. */
#define SOLE_SHARE 0.99

/* Seconds of the threads of one lane. */
struct lane {
    double alone[CALL_KINDS], in_teams[CALL_KINDS];
    bool works;
};

struct splitting {
    struct trace *trace;
    const struct overview *overview;
    const struct region_times *regions;
    const struct stacks *stacks; /* or NULL */
};

static double sum_of(const double kinds[CALL_KINDS])
{
    double sum = 0;

    for (int kind = 0; kind < CALL_KINDS; kind++)
        sum += kinds[kind];
    return sum;
}

/* What a thread does outside any recorded call, only its samples tell. */
static double sampled_work(const struct splitting *run, const struct thread_profile *profile)
{
    struct thread_division thread = divide_thread(run->trace, run->stacks, profile);
    double seconds = 0;

    for (size_t i = 0; i < hit_count(thread.samples); i++) {
        struct divided_hit hit = divide_hit(&thread, hit_at(thread.samples, i));

        seconds += hit.call == NONE ? hit.seconds : 0;
    }
    division_free(&thread.division);
    return seconds;
}

static void add_thread(struct lane *lane, const struct splitting *run,
                       const struct lane_thread *thread)
{
    const struct trace *trace = run->trace;
    uint32_t index = thread->profile->location;
    const struct location *location = &trace->locations.items[index];
    const struct thread_regions *times = &run->regions->threads.items[index];

    if (location->kind != LOCATION_THREAD)
        return;
    for (int kind = 0; kind < CALL_KINDS; kind++) {
        lane->alone[kind] += trace_seconds(trace, (double)times->alone[kind]);
        lane->in_teams[kind] += trace_seconds(trace, (double)times->in_teams[kind]);
    }
    if (thread->lane > 0 && run->stacks != NULL && sum_of(lane->in_teams) == 0)
        lane->alone[CALL_WORK] += sampled_work(run, thread->profile);
    lane->works |= sum_of(lane->in_teams) > 0 || is_worker(trace, run->overview->waits, index) ||
                   (!trace->processes.items[location->process].is_rank &&
                    lane->alone[CALL_WORK] > WORKING_SHARE * run->overview->elapsed);
}

/* The lanes of a rank beside its main thread. */
struct others {
    struct lane sum;
    double in_teams, on_their_own; /* their numbers */
    double longest_in_teams, longest_alone;
};

static struct others sum_others(const struct lane *lanes, uint32_t count)
{
    struct others others = {0};

    for (const struct lane *lane = lanes + 1; lane < lanes + count; lane++) {
        if (!lane->works)
            continue;
        for (int kind = 0; kind < CALL_KINDS; kind++) {
            others.sum.alone[kind] += lane->alone[kind];
            others.sum.in_teams[kind] += lane->in_teams[kind];
        }
        ++*(sum_of(lane->in_teams) > 0 ? &others.in_teams : &others.on_their_own);
        others.longest_in_teams = fmax(others.longest_in_teams, sum_of(lane->in_teams));
        others.longest_alone =
            fmax(others.longest_alone, sum_of(lane->alone) + sum_of(lane->in_teams));
    }
    return others;
}

/* Returns the rank's time within the view. What no call covers, as in a trace without a root, is
 * the main thread's work. */
static double complete_main(struct lane *main, const struct trace *trace, uint32_t rank)
{
    uint64_t first, last;

    process_span(trace, &trace->processes.items[rank], &first, &last);

    double life = trace_seconds(trace, (double)trace_time_in_view(trace, rank, first, last));

    main->alone[CALL_WORK] += fmax(0, life - sum_of(main->alone) - sum_of(main->in_teams));
    return life;
}

/* The seconds are sums over the rank's working threads. While the main thread is in a call outside
 * parallel regions, its team waits for that call too. */
static struct time_parts split_rank(const struct splitting *run, struct lane *lanes,
                                    const struct rank_threads *rank)
{
    struct lane *main = &lanes[0];
    struct others others = sum_others(lanes, rank->lanes);
    double elapsed = run->overview->elapsed;
    double absent = fmax(0, elapsed - complete_main(main, run->trace, rank->rank));
    bool only_joins = others.longest_alone > 0 && sum_of(main->in_teams) == 0 &&
                      main->alone[CALL_THREAD_WAIT] >= JOINING_SHARE * others.longest_alone;
    struct time_parts parts = {.threads = others.in_teams + others.on_their_own + !only_joins};
    double team = others.in_teams + (sum_of(main->in_teams) > 0);
    double held = only_joins ? parts.threads : sum_of(main->in_teams) > 0 ? team : 1;
    double kinds[CALL_KINDS], *seconds = parts.seconds;

    if (only_joins)
        main->alone[CALL_THREAD_WAIT] = 0;
    for (int kind = 0; kind < CALL_KINDS; kind++)
        kinds[kind] = main->alone[kind] * (kind == CALL_WORK       ? 1
                                           : kind == CALL_START_UP ? parts.threads
                                                                   : held) +
                      main->in_teams[kind] + others.sum.alone[kind] + others.sum.in_teams[kind];
    seconds[IN_MPI] = kinds[CALL_MPI];
    seconds[IN_IO] = kinds[CALL_IO];
    seconds[IN_START_UP] = kinds[CALL_START_UP];
    seconds[IN_COMPUTING] = kinds[CALL_WORK];
    seconds[IN_OPENMP] = kinds[CALL_THREAD_WAIT] +
                         team * fmax(sum_of(main->in_teams), others.longest_in_teams) -
                         sum_of(main->in_teams) - sum_of(others.sum.in_teams);
    /* A rank that spends less time in a phase than the slowest waits for that one elsewhere. */
    seconds[run->trace->view.phase != NULL && run->trace->has_mpi ? IN_MPI : IN_START_UP] +=
        absent * parts.threads;
    seconds[IN_SERIAL] = elapsed * parts.threads;
    for (int part = 0; part < ELAPSED_PARTS; part++)
        seconds[IN_SERIAL] -= part != IN_SERIAL ? seconds[part] : 0;
    return parts;
}

/* For how long the mean rank waits in MPI for functions that only one rank runs. It is no more than
 * the lead of the busiest rank, since ranks may also run different functions side by side. */
static double waiting_for_one_rank(const struct function_times *functions, double ranks,
                                   double lead)
{
    double seconds = 0;

    EACH (function, functions->lists[LIST_MERGED])
        if (function->kind == CALL_WORK && function->max >= SOLE_SHARE * function->total)
            seconds += function->max * (1 - 1 / ranks);
    return fmin(seconds, lead);
}

/* Time that was not recorded looks like work on the main thread alone. */
static void forget_unrecorded(struct time_parts *parts, struct trace *trace,
                              const struct overview *overview)
{
    double *seconds = parts->seconds;
    unsigned gaps = gaps_of_ranks(trace);

    if (seconds[IN_IO] == 0 && isnan(io_of_ranks(trace).seconds.mean))
        seconds[IN_IO] = NAN;
    /* Another tool's trace does not say whether it would have recorded OpenMP. */
    if (seconds[IN_OPENMP] == 0 && !overview->openmp->has_regions &&
        property_text(&trace->properties, PROPERTY_FORMAT) == NULL)
        seconds[IN_OPENMP] = NAN;
    if ((gaps & GAP_PAUSED) &&
        (!view_limits_time(&trace->view) || overview->waits->window_has_pause))
        parts->unrecorded = "the time of a pause";
    if ((gaps & GAP_MPI_UNSEEN) ||
        (trace->rank_count > 1 && seconds[IN_MPI] == 0 && isnan(overview->mpi_time))) {
        seconds[IN_MPI] = seconds[IN_START_UP] = NAN;
        parts->unrecorded = "MPI";
    }
    if (overview->openmp->mean.missing != NULL) {
        seconds[IN_OPENMP] = NAN;
        parts->unrecorded = "OpenMP";
    }
    if (parts->unrecorded != NULL)
        seconds[IN_SERIAL] = seconds[IN_COMPUTING] = parts->waiting = NAN;
}

struct time_parts split_elapsed(struct trace *trace, const struct overview *overview,
                                const rank_threads_array *ranks,
                                const struct function_times *functions)
{
    struct splitting run = {trace, overview, trace_result(trace, &region_times_analysis),
                            stacks_with_calls(trace)};
    struct time_parts sum = {0};
    double least_in_mpi = INFINITY, least_start_up = INFINITY;
    double count = fmax((double)ranks->count, 1);

    EACH (rank, *ranks) {
        struct lane *lanes = xcalloc(rank->lanes, sizeof *lanes);

        EACH (thread, rank->threads)
            add_thread(&lanes[thread->lane], &run, thread);

        struct time_parts own = split_rank(&run, lanes, rank);

        sum.threads += own.threads;
        for (int part = 0; part < ELAPSED_PARTS; part++)
            sum.seconds[part] += own.seconds[part];
        least_in_mpi = fmin(least_in_mpi, own.seconds[IN_MPI] / own.threads);
        least_start_up = fmin(least_start_up, own.seconds[IN_START_UP] / own.threads);
        free(lanes);
    }
    sum.threads = fmax(sum.threads, 1);
    for (int part = 0; part < ELAPSED_PARTS; part++)
        sum.seconds[part] /= sum.threads;
    sum.threads /= count;
    sum.waiting = (trace->view.phase != NULL ? sum.seconds[IN_MPI]
                                             : fmin(sum.seconds[IN_MPI], overview->mpi_imbalance)) +
                  sum.seconds[IN_OPENMP] + sum.seconds[IN_SERIAL] +
                  fmax(0, sum.seconds[IN_START_UP] - least_start_up);

    double serial =
        waiting_for_one_rank(functions, count, fmax(0, sum.seconds[IN_MPI] - least_in_mpi));

    sum.seconds[IN_MPI] -= serial;
    sum.seconds[IN_SERIAL] += serial;
    forget_unrecorded(&sum, trace, overview);
    return sum;
}
