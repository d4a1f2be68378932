#include "tools/tprof/diagnosis/compare/measured_run.h"

#include "common/base/sort.h"
#include "tools/tprof/cli/notes.h"
#include "tools/tprof/reader/gaps.h"
#include "tools/tprof/topics/io/analysis.h"
#include "tools/tprof/topics/io/ranks.h"
#include "tools/tprof/topics/memory/peaks.h"

#include <math.h>

static void take_figures(double *figures, struct trace *trace, const struct overview *overview)
{
    figures[FIGURE_ELAPSED] = overview->elapsed;
    figures[FIGURE_CPU_TIME] = overview->cpu_seconds;
    figures[FIGURE_RANKS] = overview->ranks;
    figures[FIGURE_THREADS] = overview->threads;
    figures[FIGURE_MPI_TIME] = overview->mpi_time;
    figures[FIGURE_MPI_IMBALANCE] = overview->mpi_imbalance;
    figures[FIGURE_OPENMP_IMBALANCE] = trace_seconds(trace, overview->openmp->mean.imbalance);
    figures[FIGURE_IO_TIME] = io_of_ranks(trace).seconds.mean;
    figures[FIGURE_PARALLEL_EFFICIENCY] = overview->whole.parallel;
    figures[FIGURE_LOAD_BALANCE] = overview->whole.load_balance;
    figures[FIGURE_PEAK_RSS] = memory_peaks(trace, PROPERTY_PEAK_RSS_BYTES).of_ranks.max;
}

static void take_processors(struct measured_run *run, const struct overview *overview)
{
    const struct contention *contention = &overview->contention;

    run->crowded_threads = overview->crowding.threads;
    run->crowded_cpus = overview->crowding.cpu_count;
    run->starved_share = contention->loser != NONE ? contention->most_lost / overview->window : NAN;
}

static char *first_command(const struct trace *trace)
{
    EACH (process, trace->processes) {
        const char *command = property_text(&process->properties, PROPERTY_COMMAND);

        if (command != NULL)
            return xstrdup(command);
    }
    return NULL;
}

struct measured_run measure_run(struct trace *trace)
{
    trace_want(trace, &profile_analysis);
    trace_want(trace, &region_times_analysis);
    trace_want(trace, &io_analysis);

    struct overview overview = take_overview(trace);
    rank_threads_array ranks = threads_of_ranks(trace);
    struct measured_run run = {.path = xstrdup(trace->path),
                               .command = first_command(trace),
                               .ranks = trace->rank_count,
                               .has_estimated_waits =
                                   overview.waits->is_estimated && !isnan(overview.mpi_imbalance),
                               .functions = time_functions(trace, &ranks, overview.elapsed),
                               .gaps = report_new()};

    run.parts = split_elapsed(trace, &overview, &ranks, &run.functions);
    take_figures(run.figures, trace, &overview);
    take_processors(&run, &overview);
    run.is_complete = is_complete(trace);
    if (failed_rank(trace) != NULL)
        run.exit_status =
            (int)fmin(property_number(&failed_rank(trace)->properties, PROPERTY_EXIT_STATUS), 255);
    report_gaps(run.gaps, trace);
    rank_threads_free(&ranks);
    overview_free(&overview);
    return run;
}

void measured_run_free(struct measured_run *run)
{
    function_times_free(&run->functions);
    report_free(run->gaps);
    free(run->command);
    free(run->path);
}

bool was_held_up(const struct measured_run *run)
{
    return run->crowded_threads > 0 || run->starved_share >= HELD_UP_SHARE;
}

size_t count_with_status(const struct measured_run *runs, size_t count, int exit_status)
{
    size_t found = 0;

    for (size_t i = 0; i < count; i++)
        found += runs[i].exit_status == exit_status;
    return found;
}

void report_run_notes(struct report *report, const struct measured_run *run)
{
    const json_t *gaps = report_json(run->gaps), *note;
    size_t i;

    if (run->exit_status != 0)
        report_note(report, "%s has failed with exit status %d, so it may have left work undone.",
                    run->path, run->exit_status);
    json_array_foreach (json_object_get(gaps, "notes"), i, note)
        report_note(report, "%s: %s", run->path, json_string_value(note));
    if (json_object_get(gaps, "estimated") != NULL)
        report_mark_estimated(report);
}

const struct measured_run *first_unsampled(const struct measured_run *runs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!runs[i].functions.has_samples)
            return &runs[i];
    return NULL;
}

void report_unsampled(struct report *report, const struct measured_run *runs, size_t count)
{
    const struct measured_run *unsampled = first_unsampled(runs, count);

    for (size_t i = 0; unsampled != NULL && i < count; i++)
        if (runs[i].functions.has_samples) {
            report_note(report,
                        "%s has samples of all its ranks and %s has not, so no sampled functions "
                        "are compared.",
                        runs[i].path, unsampled->path);
            return;
        }
}
