/* tprof snapshot: a run on one screen, and what to look at first. */
#include "tools/tprof/topics/gpu/snapshot.h"
#include "common/base/sort.h"
#include "tools/tprof/cli/command.h"
#include "tools/tprof/diagnosis/advice.h"
#include "tools/tprof/diagnosis/binding.h"
#include "tools/tprof/diagnosis/waits/command.h"
#include "tools/tprof/output/cells.h"
#include "tools/tprof/output/terminal.h"
#include "tools/tprof/reader/gaps.h"
#include "tools/tprof/reader/safe_text.h"
#include "tools/tprof/topics/hotspots/snapshot.h"
#include "tools/tprof/topics/profile/profile.h"

#include <math.h>
#include <string.h>

#define ACCEPTABLE 0.8
#define LARGEST_CALLS 5
#define NAMED_BINDINGS 4

struct snapshot {
    struct report *report;
    struct trace *trace;
    struct overview overview;
};

/* A fact with a remark, which is left out if the value is not known. */
__attribute__((format(printf, 6, 7))) static void add(const struct snapshot *snapshot,
                                                      const char *key, const char *title,
                                                      enum unit unit, double value,
                                                      const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *remark = safe_format(format, arguments);
    va_end(arguments);

    bool is_whole = unit == UNIT_BYTES && value >= 0 && value < 0x1p63;

    report_fact(snapshot->report, key, title, unit,
                is_whole ? cell_count((uint64_t)value) : cell_number(value),
                isfinite(value) && *remark != '\0' ? remark : NULL);
    free(remark);
}

static void add_unseen(const struct snapshot *snapshot, const char *key, enum unit unit,
                       double value)
{
    add(snapshot, key, NULL, unit, value, "%s", "");
}

static void add_time(const struct snapshot *snapshot, const char *key, const char *title,
                     double seconds, const char *more)
{
    add(snapshot, key, title, UNIT_SECONDS, seconds, "%6s of elapsed%s",
        in_words(UNIT_FRACTION, seconds / snapshot->overview.elapsed).text, more);
}

static const char *plural(uint32_t count)
{
    return count == 1 ? "" : "s";
}

static void add_times(const struct snapshot *snapshot)
{
    const struct overview *overview = &snapshot->overview;
    const struct omp_process *omp = &overview->openmp->mean;
    const struct trace *trace = snapshot->trace;
    bool has_omp = overview->openmp->has_regions;

    report_heading(snapshot->report, "Time, as a mean over ranks");
    add(snapshot, "elapsed_s", "Elapsed", UNIT_SECONDS, overview->elapsed,
        "%u rank%s, %u thread%s, %u host%s", overview->ranks, plural(overview->ranks),
        overview->threads, plural(overview->threads), overview->hosts, plural(overview->hosts));
    report_fact(snapshot->report, "rank_count", NULL, UNIT_COUNT, cell_count(overview->ranks),
                NULL);
    report_fact(snapshot->report, "thread_count", NULL, UNIT_COUNT, cell_count(overview->threads),
                NULL);
    report_fact(snapshot->report, "host_count", NULL, UNIT_COUNT, cell_count(overview->hosts),
                NULL);
    add_time(snapshot, "mpi_time_s", "MPI", overview->mpi_time, "");
    add_time(snapshot, "mpi_imbalance_s", "MPI imbalance", overview->mpi_imbalance,
             ", waiting for other ranks");
    add_time(snapshot, "openmp_imbalance_s", "OpenMP imbalance",
             trace_seconds(trace, omp->imbalance), ", at barriers");
    add_time(snapshot, "serial_s", "Serial", trace_seconds(trace, omp->serial),
             ", outside parallel regions");
    add_time(snapshot, "serial_outside_mpi_s", has_omp ? "Serial outside MPI" : NULL,
             trace_seconds(trace, omp->serial_outside_mpi), "");
    add_time(snapshot, "io.time_s", "Disk I/O", overview->io_time.mean, "");
    if (omp->missing != NULL)
        report_note(snapshot->report,
                    "OpenMP was not recorded, so the efficiencies are MPI's alone: %s",
                    omp->missing);
}

static void add_efficiency(const struct snapshot *snapshot, const char *key, const char *title,
                           double whole, double mpi, double openmp)
{
    static const char *const PARTS[] = {"", "hybrid.", "mpi.", "openmp."};
    bool is_hybrid = snapshot->overview.is_hybrid;
    double values[] = {whole, is_hybrid ? whole : NAN, mpi, openmp};

    for (size_t i = 0; i < COUNT_OF(PARTS); i++) {
        char *path = xasprintf("efficiency.%s%s", PARTS[i], key);

        if (i == 0 && is_hybrid)
            add(snapshot, path, title, UNIT_FRACTION, whole, "= MPI %s x OpenMP %s",
                in_words(UNIT_FRACTION, mpi).text, in_words(UNIT_FRACTION, openmp).text);
        else
            add(snapshot, path, i == 0 ? title : NULL, UNIT_FRACTION, values[i], "%s", "");
        free(path);
    }
}

static void add_efficiencies(const struct snapshot *snapshot)
{
    const struct overview *overview = &snapshot->overview;
    struct efficiency whole = overview->whole, mpi = overview->mpi, omp = overview->openmp_share;
    const struct view *view = &snapshot->trace->view;
    bool is_plain = snapshot->trace->has_mpi && gaps_of_ranks(snapshot->trace) == 0 &&
                    view->from == 0 && view->to == 0 && view->phase == NULL;
    char *title = xasprintf("Efficiency over %s%s (POP%s; above 80%% is acceptable)",
                            in_words(UNIT_SECONDS, overview->window).text,
                            is_plain ? " from MPI_Init to MPI_Finalize" : "",
                            overview->is_hybrid ? ", multiplicative" : "");

    report_heading(snapshot->report, title);
    add_unseen(snapshot, "window_s", UNIT_SECONDS, overview->window);
    add_efficiency(snapshot, "parallel", "Parallel", whole.parallel, mpi.parallel, omp.parallel);
    add_efficiency(snapshot, "load_balance", "  Load balance", whole.load_balance, mpi.load_balance,
                   omp.load_balance);
    add_efficiency(snapshot, "communication", "  Communication", whole.communication,
                   mpi.communication, omp.communication);
    add(snapshot, "efficiency.serialisation", "    Serialisation", UNIT_FRACTION,
        overview->serialisation, "%s", overview->is_hybrid ? "of MPI" : "");
    add(snapshot, "efficiency.transfer", "    Transfer", UNIT_FRACTION, overview->transfer, "%s",
        overview->is_hybrid ? "of MPI" : "");
    if (overview->waits->window_has_pause)
        report_note(snapshot->report, "Efficiencies need a time without a pause: choose one with "
                                      "--phase, or --from and --to.");
    free(title);
}

/* Adds KEY.mean_bytes, KEY.max_bytes and where that is, on one line of text. */
static void add_bytes(const struct snapshot *snapshot, const char *key, const char *title,
                      struct mean_and_max figure, bool of_hosts, const char *more)
{
    char *mean = xasprintf("%s.mean_bytes", key), *max = xasprintf("%s.max_bytes", key);
    char *where = xasprintf("%s.max_%s", key, of_hosts ? "host" : "rank");
    const char *host =
        of_hosts && figure.where != NONE ? snapshot->trace->hosts.items[figure.where] : NULL;
    char *name = host != NULL ? xstrdup(host) : xasprintf("rank %u", figure.where);

    if (figure.max > 0)
        add(snapshot, mean, title, UNIT_BYTES, figure.mean, "mean; at most %s, on %s%s",
            in_words(UNIT_BYTES, figure.max).text, name, more);
    else
        add(snapshot, mean, title, UNIT_BYTES, figure.mean, "%s", "");
    add_unseen(snapshot, max, UNIT_BYTES, figure.max);
    report_fact(snapshot->report, where, NULL, UNIT_ID,
                of_hosts ? cell_text(host) : cell_id(figure.where), NULL);
    free(name);
    free(where);
    free(max);
    free(mean);
}

static void add_memory(const struct snapshot *snapshot)
{
    const struct overview *overview = &snapshot->overview;
    char *of_rank =
        xasprintf("; virtual %s", in_words(UNIT_BYTES, overview->rank_virtual.max).text);
    char *of_host =
        xasprintf("; virtual %s", in_words(UNIT_BYTES, overview->host_virtual.max).text);
    double heap = NAN;

    add_unseen(snapshot, "peak_rss_bytes", UNIT_BYTES, overview->rank_resident.max);
    add_bytes(snapshot, "memory.rank_resident", "Memory of a rank", overview->rank_resident, false,
              of_rank);
    add_bytes(snapshot, "memory.rank_virtual", NULL, overview->rank_virtual, false, "");
    add_bytes(snapshot, "memory.host_resident", "Memory of a host", overview->host_resident, true,
              of_host);
    add_bytes(snapshot, "memory.host_virtual", NULL, overview->host_virtual, true, "");
    EACH (process, snapshot->trace->processes)
        if (process->selected)
            heap = fmax(heap, property_number(&process->properties, PROPERTY_HEAP_PEAK_BYTES));
    add(snapshot, "memory.heap_peak_bytes", isnan(heap) ? NULL : "Heap at its peak", UNIT_BYTES,
        heap, "on one rank; tprof memory shows what it holds");
    free(of_rank);
    free(of_host);
}

static void add_bindings(const struct snapshot *snapshot)
{
    static const struct column COLUMNS[] = {{"rank", NULL, UNIT_ID},
                                            {"thread", NULL, UNIT_ID},
                                            {"host", NULL, UNIT_TEXT},
                                            {"cpus", NULL, UNIT_TEXT},
                                            {0}};
    const struct trace *trace = snapshot->trace;
    struct table *table = report_table(snapshot->report, "binding", NULL, COLUMNS);

    table->not_in_text = true;
    for (uint32_t i = 0; i < trace->locations.count; i++) {
        const struct location *location = &trace->locations.items[i];
        uint32_t host = trace->processes.items[location->process].host;

        if (is_worker(trace, snapshot->overview.waits, i))
            TABLE_ADD(table, cell_id(location->rank), cell_id(location->thread),
                      cell_text(host != NONE ? trace->hosts.items[host] : NULL),
                      cell_text(property_text(&location->properties, PROPERTY_CPUS)));
    }
}

/* "rank 0: 0 | 1; rank 1: 2 | 3", with the CPUs of each working thread unless all have the same. */
static json_t *binding_in_words(const struct snapshot *snapshot)
{
    const struct trace *trace = snapshot->trace;
    const char *last = NULL;
    uint32_t rank = NONE, named = 0;
    char *text = xstrdup("");

    for (uint32_t i = 0; i < trace->locations.count && named <= 2 * NAMED_BINDINGS; i++) {
        const struct location *location = &trace->locations.items[i];
        const char *cpus = property_text(&location->properties, PROPERTY_CPUS);
        char *longer;

        if (cpus == NULL || !is_worker(trace, snapshot->overview.waits, i) ||
            (location->rank == rank && cpus == last))
            continue;
        named += location->rank == rank ? 1 : 2;
        if (named > 2 * NAMED_BINDINGS)
            longer = xasprintf("%s; more with --table binding", text);
        else if (location->rank == rank)
            longer = xasprintf("%s | %s", text, cpus);
        else
            longer =
                xasprintf("%s%srank %u: %s", text, rank != NONE ? "; " : "", location->rank, cpus);
        free(text);
        text = longer;
        rank = location->rank;
        last = cpus;
    }

    json_t *cell = cell_text(rank != NONE ? text : NULL);

    free(text);
    return cell;
}

static void add_processors(const struct snapshot *snapshot)
{
    struct crowding crowding = find_crowding(snapshot->trace, snapshot->overview.waits);

    add(snapshot, "cpu_use", "CPU use", UNIT_FRACTION, snapshot->overview.cpu_use,
        "of the working threads' time, busy waiting included");
    add_unseen(snapshot, "cpu_s", UNIT_SECONDS, snapshot->overview.cpu_seconds);
    report_fact(snapshot->report, NULL, "Bound to CPUs", UNIT_TEXT, binding_in_words(snapshot),
                NULL);
    report_fact(snapshot->report, "shares_cores", NULL, UNIT_FLAG,
                crowding.is_known ? json_boolean(crowding.cpus != NULL) : json_null(), NULL);
    if (crowding.cpus != NULL)
        report_note(
            snapshot->report,
            "Warning: threads share cores. On %s%s, %u threads of %s have only %u CPU%s (%s), so "
            "they take turns and times are inflated. Use fewer, or change the binding, as "
            "with mpirun --map-by slot:PE=THREADS.",
            snapshot->trace->hosts.items[crowding.host],
            crowding.crowded_hosts > 1 ? " and other hosts" : "", crowding.threads, crowding.ranks,
            crowding.cpu_count, plural(crowding.cpu_count), crowding.cpus);
    free(crowding.ranks);
}

static int by_inclusive(const void *left, const void *right)
{
    const struct function_total *a = left, *b = right;

    return COMPARE(b->sum.inclusive, a->sum.inclusive) ?: COMPARE(a->sum.function, b->sum.function);
}

static void add_mpi_calls(const struct snapshot *snapshot)
{
    static const struct column COLUMNS[] = {{"name", "Call", UNIT_TEXT},
                                            {"time_s", "Mean time", UNIT_SECONDS},
                                            {"share", "Of elapsed", UNIT_FRACTION},
                                            {"calls", "Calls", UNIT_COUNT},
                                            {0}};
    struct trace *trace = snapshot->trace;
    struct profile_totals totals = profile_totals(trace_result(trace, &profile_analysis), trace);
    struct table *table = report_table(snapshot->report, "mpi_calls", "Largest MPI calls", COLUMNS);

    SORT(totals, by_inclusive);
    EACH (total, totals) {
        const struct function *function = &trace->functions.items[total->sum.function];
        double mean = trace_seconds(trace, (double)total->sum.inclusive) / snapshot->overview.ranks;

        if (function->paradigm == OTF2_PARADIGM_MPI &&
            strcmp(function->name, "MPI_Finalize") != 0 &&
            json_array_size(table->rows) < LARGEST_CALLS)
            TABLE_ADD(table, cell_text(function->name), cell_number(mean),
                      cell_number(mean / snapshot->overview.elapsed), cell_count(total->sum.calls));
    }
    profile_totals_free(&totals);
}

static void add_advice(const struct snapshot *snapshot)
{
    static const struct column COLUMNS[] = {
        {"kind", NULL, UNIT_TEXT},    {"gain_s", NULL, UNIT_SECONDS},
        {"text", NULL, UNIT_TEXT},    {"function", NULL, UNIT_TEXT},
        {"site", NULL, UNIT_TEXT},    {"rank", NULL, UNIT_ID},
        {"command", NULL, UNIT_TEXT}, {0}};
    const struct trace *trace = snapshot->trace;
    struct advice_list list = find_advice(trace, &snapshot->overview);
    struct table *table = report_table(snapshot->report, "advice", NULL, COLUMNS);
    bool is_whole =
        snapshot->overview.waits->are_complete && snapshot->overview.openmp->mean.missing == NULL;
    char *result = shell_word(trace->path);

    table->not_in_text = true;
    report_heading(snapshot->report, "Advice");
    EACH (advice, list) {
        TABLE_ADD(table, cell_text(advice->kind), cell_number(advice->gain),
                  cell_text(advice->text), cell_function(trace, advice->function),
                  cell_text(trace_site_text(trace, advice->site)), cell_id(advice->rank),
                  cell_format("tprof %s", advice->command));
        report_paragraph(snapshot->report, "  %td. %s", advice - list.items + 1, advice->text);
        report_paragraph(snapshot->report, "     Could gain %s, %s of elapsed. More: tprof %s %s",
                         in_words(UNIT_SECONDS, advice->gain).text,
                         in_words(UNIT_FRACTION, advice->gain / snapshot->overview.elapsed).text,
                         advice->command, result);
    }
    report_fact(snapshot->report, "healthy", NULL, UNIT_FLAG,
                list.count > 0 || is_whole ? json_boolean(list.count == 0) : json_null(), NULL);
    if (list.count == 0)
        report_paragraph(snapshot->report,
                         "  %s: no imbalance, waiting, messaging or I/O stands out. tprof summary "
                         "%s shows where the time goes.",
                         !is_whole ? "In what was recorded"
                         : snapshot->overview.whole.parallel < ACCEPTABLE
                             ? "No single fault would repay mending"
                             : "This run looks healthy",
                         result);
    free(result);
    advice_free(&list);
}

static int report_snapshot(const struct call *call, struct trace *trace, struct report *report)
{
    struct snapshot snapshot = {report, trace, take_overview(trace)};

    (void)call;
    report_prefer_facts(report);
    add_times(&snapshot);
    gpu_snapshot(report, trace);
    add_efficiencies(&snapshot);
    report_heading(report, "Resources");
    add_memory(&snapshot);
    add_bytes(&snapshot, "io.read", "Read by a rank", snapshot.overview.bytes_read, false, "");
    add_bytes(&snapshot, "io.written", "Written by a rank", snapshot.overview.bytes_written, false,
              "");
    add_processors(&snapshot);
    snapshot_hardware(report, trace);
    add_bindings(&snapshot);
    add_mpi_calls(&snapshot);
    snapshot_hotspots(report, trace);
    add_advice(&snapshot);
    note_incomplete_waits(report, trace, snapshot.overview.waits);
    return STATUS_OK;
}

static const struct command snapshot = {
    .name = "snapshot",
    .summary = "the run on one screen, and what to look at first",
    .description =
        "Prints the time in MPI, OpenMP and I/O, the POP efficiencies, the use of memory and "
        "processors, and the largest MPI calls.\n"
        "It ends with advice, ranked by the seconds that it could gain. Each item names a function "
        "or a line, and the command that shows more. Gains may overlap, so they do not add up.",
    .needs = OVERVIEW_NEEDS,
    .report = report_snapshot};
REGISTER_COMMAND(snapshot);
