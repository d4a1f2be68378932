#include "tools/tprof/diagnosis/overview.h"

#include "common/base/sort.h"
#include "tools/tprof/reader/gaps.h"
#include "tools/tprof/topics/profile/profile.h"

#include <math.h>

const struct analysis *const OVERVIEW_NEEDS[] = {&waits_analysis,   &openmp_analysis,  &io_analysis,
                                                 &profile_analysis, &devices_analysis, NULL};

static bool counts(const struct process *process)
{
    return process->is_rank && process->selected;
}

bool is_worker(const struct trace *trace, const struct waits *waits, uint32_t location)
{
    const struct location *thread = &trace->locations.items[location];

    return counts(&trace->processes.items[thread->process]) &&
           (thread->thread == 0 || waits->threads[location].in_team);
}

/* Leaves out the values that are NAN. */
static struct mean_and_max mean_and_max(const double *values, size_t count)
{
    struct mean_and_max figure = {0, NAN, NONE};
    double known = 0;

    for (size_t i = 0; i < count; i++) {
        if (isnan(values[i]))
            continue;
        known++;
        figure.mean += values[i];
        if (figure.where == NONE || values[i] > figure.max)
            figure = (struct mean_and_max){figure.mean, values[i], i};
    }
    figure.mean = known > 0 ? figure.mean / known : NAN;
    return figure;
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
    const struct waits *waits = overview->waits;
    double time = 0, waited = 0;

    EACH (process, trace->processes)
        if (counts(process)) {
            time += (double)waits->mpi_time[process->rank] / overview->ranks;
            waited += (double)waits->wait_time[process->rank] / overview->ranks;
        }

    bool has_mpi = trace->has_mpi && !waits->is_too_large;

    overview->mpi_time = has_mpi ? trace_seconds(trace, time) : NAN;
    overview->mpi_imbalance = has_mpi && waits->are_complete ? trace_seconds(trace, waited) : NAN;
}

static struct efficiency efficiency_of(const double *useful, size_t count, double length)
{
    struct mean_and_max figure = mean_and_max(useful, count);

    return (struct efficiency){figure.mean / length, figure.mean / figure.max, figure.max / length};
}

static void take_efficiencies(struct overview *overview, const struct trace *trace)
{
    const struct waits *waits = overview->waits;
    size_t count = trace->locations.count;
    double *of_ranks = unknowns(count), *of_threads = unknowns(count), length = waits->length;
    bool lacks_ranks = (gaps_of_trace(trace) & GAP_UNRECORDED) && trace->view.ranks == NULL;
    bool holds = !lacks_ranks && !waits->window_has_pause && length > 0;

    for (uint32_t i = 0; holds && i < count; i++) {
        if (!is_worker(trace, waits, i))
            continue;
        overview->is_hybrid |= trace->locations.items[i].thread > 0;
        if (trace->locations.items[i].thread == 0)
            of_ranks[i] = (double)waits->threads[i].outside_mpi;
        if (overview->openmp->mean.missing == NULL)
            of_threads[i] = (double)waits->threads[i].useful;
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

static void take_memory(const struct trace *trace, const char *property,
                        struct mean_and_max *of_ranks, struct mean_and_max *of_hosts)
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
    *of_ranks = mean_and_max(ranks, trace->processes.count);
    *of_hosts = mean_and_max(hosts, trace->hosts.count);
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
            if (is_worker(trace, overview->waits, i))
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
    overview->io_time = mean_and_max(time, count);
    overview->bytes_read = mean_and_max(read, count);
    overview->bytes_written = mean_and_max(written, count);
    free(time);
    free(read);
    free(written);
}

struct overview take_overview(struct trace *trace)
{
    for (size_t i = 0; OVERVIEW_NEEDS[i] != NULL; i++)
        trace_want(trace, OVERVIEW_NEEDS[i]);

    struct overview overview = {.waits = trace_result(trace, &waits_analysis),
                                .openmp = trace_result(trace, &openmp_analysis),
                                .io = trace_result(trace, &io_analysis),
                                .ranks = trace_selected_ranks(trace)};

    overview.devices = device_totals(trace_result(trace, &devices_analysis), trace);
    overview.window = trace_seconds(trace, overview.waits->length);
    take_run(&overview, trace);
    take_mpi(&overview, trace);
    take_efficiencies(&overview, trace);
    take_memory(trace, PROPERTY_PEAK_RSS_BYTES, &overview.rank_resident, &overview.host_resident);
    take_memory(trace, PROPERTY_PEAK_VIRTUAL_BYTES, &overview.rank_virtual, &overview.host_virtual);
    take_cpu(&overview, trace);
    take_io(&overview, trace);
    return overview;
}
