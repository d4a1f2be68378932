#include "tools/tprof/diagnosis/overview.h"

#include "common/base/sort.h"
#include "tools/tprof/reader/gaps.h"
#include "tools/tprof/topics/profile/profile.h"

#include <math.h>

const struct analysis *const OVERVIEW_NEEDS[] = {&diagnosis_analysis, &openmp_analysis,
                                                 &io_analysis,        &profile_analysis,
                                                 &activity_analysis,  NULL};

static bool counts(const struct process *process)
{
    return process->is_rank && process->selected;
}

bool is_worker(const struct trace *trace, const struct diagnosis *diagnosis, uint32_t location)
{
    const struct location *thread = &trace->locations.items[location];

    return counts(&trace->processes.items[thread->process]) &&
           (thread->thread == 0 || diagnosis->threads[location].in_team);
}

/* Leaves out the values that are NAN. */
static struct extent extent_of(const double *values, size_t count)
{
    struct extent extent = {0, NAN, NONE};
    double known = 0;

    for (size_t i = 0; i < count; i++) {
        if (isnan(values[i]))
            continue;
        known++;
        extent.mean += values[i];
        if (extent.where == NONE || values[i] > extent.max)
            extent = (struct extent){extent.mean, values[i], i};
    }
    extent.mean = known > 0 ? extent.mean / known : NAN;
    return extent;
}

static double *unknowns(size_t count)
{
    double *values = xcalloc(count, sizeof *values);

    for (size_t i = 0; i < count; i++)
        values[i] = NAN;
    return values;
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
    free(hosts);
}

static void take_mpi(struct overview *overview, const struct trace *trace)
{
    const struct diagnosis *diagnosis = overview->diagnosis;
    double time = 0, waits = 0;

    EACH (process, trace->processes)
        if (counts(process)) {
            time += (double)diagnosis->mpi_time[process->rank] / overview->ranks;
            waits += (double)diagnosis->wait_time[process->rank] / overview->ranks;
        }

    bool has_mpi = trace->has_mpi && !diagnosis->is_too_large;

    overview->mpi_time = has_mpi ? trace_seconds(trace, time) : NAN;
    overview->mpi_imbalance =
        has_mpi && diagnosis->waits_are_whole ? trace_seconds(trace, waits) : NAN;
}

static struct efficiency efficiency_of(const double *useful, size_t count, double length)
{
    struct extent extent = extent_of(useful, count);

    return (struct efficiency){extent.mean / length, extent.mean / extent.max, extent.max / length};
}

static void take_efficiencies(struct overview *overview, const struct trace *trace)
{
    const struct diagnosis *diagnosis = overview->diagnosis;
    size_t count = trace->locations.count;
    double *of_ranks = unknowns(count), *of_threads = unknowns(count), length = diagnosis->length;
    bool lacks_ranks = (gaps_of_trace(trace) & GAP_UNRECORDED) && trace->view.ranks == NULL;
    bool holds = !lacks_ranks && !diagnosis->window_has_pause && length > 0;

    for (uint32_t i = 0; holds && i < count; i++) {
        if (!is_worker(trace, diagnosis, i))
            continue;
        overview->is_hybrid |= trace->locations.items[i].thread > 0;
        if (trace->locations.items[i].thread == 0)
            of_ranks[i] = (double)diagnosis->threads[i].outside_mpi;
        if (overview->openmp->mean.missing == NULL)
            of_threads[i] = (double)diagnosis->threads[i].useful;
    }

    struct efficiency mpi = efficiency_of(of_ranks, count, length);
    struct efficiency hybrid = efficiency_of(of_threads, count, overview->is_hybrid ? length : NAN);
    double busiest = mpi.communication * length;
    /* A view can cut the replay differently on each rank. */
    double ideal = isnan(diagnosis->ideal) || !trace->has_mpi
                       ? NAN
                       : fmin(fmax(diagnosis->ideal, busiest), length);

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

static void take_memory(const struct trace *trace, const char *property, struct extent *of_ranks,
                        struct extent *of_hosts)
{
    double *ranks = unknowns(trace->processes.count), *hosts = unknowns(trace->hosts.count);

    EACH (process, trace->processes) {
        double bytes = property_number(&process->properties, property);

        if (!counts(process) || isnan(bytes))
            continue;
        ranks[process->rank] = bytes;
        if (process->host != NONE)
            hosts[process->host] = fmax(hosts[process->host], 0) + bytes;
    }
    *of_ranks = extent_of(ranks, trace->processes.count);
    *of_hosts = extent_of(hosts, trace->hosts.count);
    free(ranks);
    free(hosts);
}

/* Processor time is known for a process's whole life only. */
static void take_cpu(struct overview *overview, const struct trace *trace)
{
    double available = 0;

    overview->cpu_seconds = 0;
    EACH (process, trace->processes) {
        uint64_t first, last;

        if (!counts(process))
            continue;
        process_span(trace, process, &first, &last);
        overview->cpu_seconds +=
            trace_time_in_view(trace, process->rank, first, last) == last - first
                ? property_number(&process->properties, PROPERTY_CPU_SECONDS)
                : NAN;
        for (uint32_t i = process->first; i < process->end; i++)
            if (is_worker(trace, overview->diagnosis, i))
                available += trace_seconds(trace, (double)(last - first));
    }
    overview->cpu_use = overview->cpu_seconds / available;
}

static void take_io(struct overview *overview, const struct trace *trace)
{
    size_t count = trace->processes.count;
    double *time = unknowns(count), *read = unknowns(count), *written = unknowns(count);
    /* Another tool's trace without files does not say whether it looked for them. */
    bool is_recorded =
        io_was_collected(trace) &&
        (trace->handles.count > 0 || property_text(&trace->properties, PROPERTY_FORMAT) != NULL);

    EACH (process, trace->processes)
        if (counts(process) && is_recorded)
            time[process->rank] = read[process->rank] = written[process->rank] = 0;
    EACH (row, overview->io->processes) {
        time[row->key.process] += trace_seconds(trace, (double)io_ticks(&row->totals));
        read[row->key.process] += (double)row->totals.bytes[IO_READING];
        written[row->key.process] += (double)row->totals.bytes[IO_WRITING];
    }
    overview->io_time = extent_of(time, count);
    overview->bytes_read = extent_of(read, count);
    overview->bytes_written = extent_of(written, count);
    free(time);
    free(read);
    free(written);
}

struct overview take_overview(struct trace *trace)
{
    for (size_t i = 0; OVERVIEW_NEEDS[i] != NULL; i++)
        trace_want(trace, OVERVIEW_NEEDS[i]);

    struct overview overview = {.diagnosis = trace_result(trace, &diagnosis_analysis),
                                .openmp = trace_result(trace, &openmp_analysis),
                                .io = trace_result(trace, &io_analysis),
                                .ranks = trace_selected_ranks(trace)};

    overview.devices = activity_totals(trace_result(trace, &activity_analysis), trace);
    overview.window = trace_seconds(trace, overview.diagnosis->length);
    take_run(&overview, trace);
    take_mpi(&overview, trace);
    take_efficiencies(&overview, trace);
    take_memory(trace, PROPERTY_PEAK_RSS_BYTES, &overview.rank_resident, &overview.host_resident);
    take_memory(trace, PROPERTY_PEAK_VIRTUAL_BYTES, &overview.rank_virtual, &overview.host_virtual);
    take_cpu(&overview, trace);
    take_io(&overview, trace);
    return overview;
}
