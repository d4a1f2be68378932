#include "tools/tprof/diagnosis/overview.h"

#include "common/base/sort.h"
#include "tools/tprof/reader/gaps.h"
#include "tools/tprof/topics/io/result.h"
#include "tools/tprof/topics/mean_and_max.h"

#include <math.h>

/* Starting and ending a pause takes time too. */
#define WHOLLY_PAUSED 0.999

/* False if a rank communicates unseen, was paused all its life, or has nothing on its main thread.
 */
static bool has_seen_ranks(const struct trace *trace)
{
    EACH (process, trace->processes) {
        uint64_t first, last;

        if (!is_selected_rank(process))
            continue;
        process_span(trace, process, &first, &last);

        const struct location_scan *main = &trace->locations.items[process->first].found;
        double life = trace_seconds(trace, (double)(last - first));

        if ((main->first == main->last && first < last) ||
            (life > 0 && paused_seconds(trace, process) >= WHOLLY_PAUSED * life))
            return false;
    }
    return !(gaps_of_ranks(trace) & GAP_MPI_UNSEEN);
}

static void take_run(struct overview *overview, const struct trace *trace)
{
    bool *hosts = xcalloc(trace->hosts.count, sizeof *hosts);
    uint64_t begin = UINT64_MAX, end = 0, first, last;

    EACH (process, trace->processes) {
        process_span(trace, process, &first, &last);
        if (!process->selected || last == 0)
            continue;
        begin = first < begin ? first : begin;
        end = last > end ? last : end;
    }
    EACH (process, trace->processes) {
        if (!process->selected)
            continue;
        overview->elapsed = fmax(
            overview->elapsed,
            trace_seconds(trace, (double)trace_time_in_view(trace, process->rank, begin, end)));
        for (uint32_t i = process->first; i < process->end; i++)
            overview->threads += trace->locations.items[i].kind == LOCATION_THREAD;
        if (process->host != NONE && !hosts[process->host]) {
            hosts[process->host] = true;
            overview->hosts++;
        }
    }
    for (uint32_t i = 0; i < trace->locations.count; i++)
        overview->workers += is_worker(trace, overview->waits, i);
    overview->workers /= overview->ranks;
    free(hosts);
}

static void take_mpi(struct overview *overview, const struct trace *trace)
{
    const struct waits *waits = overview->waits;
    double time = 0, waited = 0;

    EACH (process, trace->processes)
        if (is_selected_rank(process)) {
            time += (double)waits->mpi_time[process->rank] / overview->ranks;
            overview->file_wait +=
                trace_seconds(trace, (double)waits->file_wait_time[process->rank]) /
                overview->ranks;
            waited += (double)waits->wait_time[process->rank] / overview->ranks;
        }

    bool has_mpi = trace->has_mpi && !waits->is_too_large && has_seen_ranks(trace);

    overview->mpi_time = has_mpi ? trace_seconds(trace, time) : NAN;
    overview->mpi_imbalance = has_mpi && waits->are_complete ? trace_seconds(trace, waited) : NAN;
}

static struct efficiency efficiency_of(const double *useful, size_t count, double length)
{
    struct mean_and_max figure = mean_and_max(useful, count);

    return (struct efficiency){figure.mean / length, figure.mean / figure.max, figure.max / length};
}

/* Whether the times of the selected ranks in the window say how they spent it. */
static bool has_efficiencies(const struct waits *waits, const struct trace *trace)
{
    bool lacks_ranks = (gaps_of_trace(trace) & GAP_UNRECORDED) && trace->view.ranks == NULL;

    return !lacks_ranks && !(gaps_of_ranks(trace) & GAP_CLOCK_APART) && !waits->window_has_pause &&
           waits->length > 0 && has_seen_ranks(trace);
}

/* Another tool's trace without files does not say whether it looked for them. */
static bool has_seen_io(const struct trace *trace)
{
    return io_was_collected(trace) &&
           (trace->handles.count > 0 || property_text(&trace->properties, PROPERTY_FORMAT) != NULL);
}

static void take_io_efficiency(struct overview *overview, const struct trace *trace)
{
    double busy = 0, io = 0;

    for (uint32_t i = 0; i < trace->locations.count; i++) {
        const struct thread_times *times = &overview->waits->threads[i];

        if (!is_worker(trace, overview->waits, i))
            continue;
        busy += (double)(overview->is_hybrid ? times->busy : times->outside_mpi);
        io += (double)times->io;
    }
    overview->io = isnan(overview->whole.parallel) || (io == 0 && !has_seen_io(trace))
                       ? NAN
                       : fmax(0, 1 - io / fmax(busy, 1));
    overview->whole.parallel *= isnan(overview->io) ? 1 : overview->io;
}

static void take_efficiencies(struct overview *overview, const struct trace *trace)
{
    const struct waits *waits = overview->waits;
    size_t count = trace->locations.count;
    double *of_ranks = unknown_values(count), *of_threads = unknown_values(count),
           length = waits->length;
    bool holds = has_efficiencies(waits, trace);

    for (uint32_t i = 0; holds && i < count; i++) {
        const struct location *thread = &trace->locations.items[i];

        if (thread->thread == 0 && is_selected_rank(&trace->processes.items[thread->process]))
            of_ranks[i] = (double)waits->threads[i].outside_mpi;
        if (!is_worker(trace, waits, i))
            continue;
        overview->is_hybrid |= thread->thread > 0;
        overview->has_own_threads |=
            thread->thread > 0 && waits->threads[i].team_part != SERVES_TEAMS;
        if (overview->openmp->mean.missing == NULL)
            of_threads[i] = (double)waits->threads[i].busy;
    }

    struct efficiency mpi = efficiency_of(of_ranks, count, length);
    struct efficiency hybrid = efficiency_of(of_threads, count, overview->is_hybrid ? length : NAN);
    double busiest = mpi.communication * length;
    /* A view can cut the replay differently on each rank. */
    double ideal =
        isnan(waits->ideal) || !trace->has_mpi ? NAN : fmin(fmax(waits->ideal, busiest), length);

    if (!overview->is_hybrid)
        hybrid.load_balance = NAN;
    overview->whole = overview->is_hybrid ? hybrid : mpi;
    overview->mpi = mpi;
    overview->openmp_share =
        (struct efficiency){hybrid.parallel / mpi.parallel, hybrid.load_balance / mpi.load_balance,
                            hybrid.communication / mpi.communication};
    overview->serialisation = busiest / ideal;
    overview->transfer = holds ? ideal / length : NAN;
    free(of_ranks);
    free(of_threads);
}

/* Processor time is known for a process's whole life only. */
static void take_cpu(struct overview *overview, const struct trace *trace)
{
    double available = 0;

    overview->cpu_seconds = 0;
    EACH (process, trace->processes) {
        uint64_t first, last;

        if (!is_selected_rank(process))
            continue;
        process_span(trace, process, &first, &last);
        overview->cpu_seconds +=
            trace_time_in_view(trace, process->rank, first, last) == last - first
                ? property_number(&process->properties, PROPERTY_CPU_SECONDS)
                : NAN;
        for (uint32_t i = process->first; i < process->end; i++)
            if (is_worker(trace, overview->waits, i))
                available += trace_seconds(trace, (double)(last - first));
    }
    overview->cpu_use = overview->cpu_seconds / available;
}

struct overview take_overview(struct trace *trace)
{
    trace_want(trace, &waits_analysis);
    trace_want(trace, &openmp_analysis);

    struct overview overview = {.waits = trace_result(trace, &waits_analysis),
                                .openmp = trace_result(trace, &openmp_analysis),
                                .ranks = trace_selected_ranks(trace)};

    overview.window = trace_seconds(trace, overview.waits->length);
    take_run(&overview, trace);
    take_mpi(&overview, trace);
    take_efficiencies(&overview, trace);
    take_io_efficiency(&overview, trace);
    take_cpu(&overview, trace);
    overview.contention = find_contention(trace, overview.waits);
    overview.crowding = find_crowding(trace, overview.waits);
    return overview;
}

void overview_free(struct overview *overview)
{
    free(overview->contention.ranks);
    free(overview->crowding.ranks);
}
