/* tprof snapshot: a run on one screen, and what to look at first. */
#include "tools/tprof/cli/notes.h"
#include "tools/tprof/diagnosis/advice/advice.h"
#include "tools/tprof/diagnosis/efficiency_lines.h"
#include "tools/tprof/diagnosis/hang/hang.h"
#include "tools/tprof/diagnosis/processors.h"
#include "tools/tprof/diagnosis/waits/command.h"
#include "tools/tprof/output/cells.h"
#include "tools/tprof/output/terminal.h"
#include "tools/tprof/reader/gaps.h"
#include "tools/tprof/topics/topic.h"

#include <math.h>

/* The POP model calls an efficiency acceptable from this value on. */
#define ACCEPTABLE 0.8

static void add_times(const struct snapshot *snapshot, const struct overview *overview)
{
    report_heading(snapshot->report, "Time, as a mean over ranks");
    snapshot_add(snapshot, "elapsed_s", "Elapsed", UNIT_SECONDS, overview->elapsed,
                 "%u rank%s, %u thread%s, %u host%s", overview->ranks, plural(overview->ranks),
                 overview->threads, plural(overview->threads), overview->hosts,
                 plural(overview->hosts));
    report_fact(snapshot->report, "rank_count", NULL, UNIT_COUNT, cell_count(overview->ranks),
                NULL);
    report_fact(snapshot->report, "thread_count", NULL, UNIT_COUNT, cell_count(overview->threads),
                NULL);
    report_fact(snapshot->report, "host_count", NULL, UNIT_COUNT, cell_count(overview->hosts),
                NULL);
    snapshot_add_time(snapshot, "mpi_time_s", "MPI", overview->mpi_time, "");
    snapshot_add_time(snapshot, "mpi_imbalance_s", "MPI imbalance", overview->mpi_imbalance,
                      overview->waits->is_estimated ? ", waiting for other ranks (estimated)"
                                                    : ", waiting for other ranks");
}

static void add_advice(const struct snapshot *snapshot, const struct overview *overview)
{
    static const struct column COLUMNS[] = {
        {"kind", NULL, UNIT_TEXT},    {"gain_s", NULL, UNIT_SECONDS},
        {"text", NULL, UNIT_TEXT},    {"function", NULL, UNIT_TEXT},
        {"site", NULL, UNIT_TEXT},    {"rank", NULL, UNIT_ID},
        {"command", NULL, UNIT_TEXT}, {0}};
    const struct trace *trace = snapshot->trace;
    struct adviser adviser = {snapshot->trace,   overview->ranks,  overview->workers,
                              overview->elapsed, overview->window, {0}};
    struct table *table = report_table(snapshot->report, "advice", NULL, COLUMNS);
    bool is_whole = overview->waits->are_complete && overview->openmp->mean.missing == NULL;
    char *result = shell_word(trace->path);

    find_advice(&adviser);
    table->not_in_text = true;
    report_heading(snapshot->report, overview->waits->is_estimated && trace->has_mpi
                                         ? "Advice, from estimated waits"
                                         : "Advice");
    EACH (advice, adviser.list) {
        TABLE_ADD(table, cell_text(advice->kind), cell_number(advice->gain),
                  cell_text(advice->text), cell_function(trace, advice->function),
                  cell_text(trace_site_text(trace, advice->site)), cell_id(advice->rank),
                  cell_format("tprof %s", advice->command));
        report_paragraph(snapshot->report, "  %td. %s", advice - adviser.list.items + 1,
                         advice->text);
        report_paragraph(snapshot->report, "     Could gain %s, %s of elapsed. More: tprof %s %s",
                         in_words(UNIT_SECONDS, advice->gain).text,
                         in_words(UNIT_FRACTION, advice->gain / overview->elapsed).text,
                         advice->command, result);
    }
    report_fact(snapshot->report, "healthy", NULL, UNIT_FLAG,
                adviser.list.count > 0 || is_whole ? json_boolean(adviser.list.count == 0)
                                                   : json_null(),
                NULL);
    if (adviser.list.count == 0)
        report_paragraph(snapshot->report,
                         "  %s: no imbalance, waiting, messaging or I/O stands out. tprof summary "
                         "%s shows where the time goes.",
                         !is_whole ? "In what was recorded"
                         : overview->whole.parallel < ACCEPTABLE
                             ? "No single fault would repay mending"
                             : "This run looks healthy",
                         result);
    free(result);
    advice_free(&adviser);
}

static void add_topics(const struct snapshot *snapshot, enum snapshot_section section)
{
    for (const struct topic *const *topic = TOPICS; *topic != NULL; topic++)
        if ((*topic)->snapshot[section] != NULL)
            (*topic)->snapshot[section](snapshot);
}

static int report_snapshot(const struct call *call, struct trace *trace, struct report *report)
{
    for (const struct topic *const *topic = TOPICS; *topic != NULL; topic++)
        if ((*topic)->analysis != NULL)
            trace_want(trace, (*topic)->analysis);
    want_hang(trace);

    struct overview overview = take_overview(trace);
    struct snapshot snapshot = {report, trace, overview.ranks, overview.elapsed};

    (void)call;
    report_prefer_facts(report);
    snapshot_hang(&snapshot);
    add_times(&snapshot, &overview);
    add_topics(&snapshot, SNAPSHOT_TIME);
    snapshot_efficiencies(&snapshot, &overview);
    add_topics(&snapshot, SNAPSHOT_SPLIT);
    report_heading(report, "Resources");
    add_topics(&snapshot, SNAPSHOT_RESOURCES);
    snapshot_processors(&snapshot, &overview);
    add_topics(&snapshot, SNAPSHOT_PROCESSORS);
    snapshot_binding_table(&snapshot, &overview);
    add_topics(&snapshot, SNAPSHOT_TABLES);
    add_advice(&snapshot, &overview);
    describe_waits(report, trace, overview.waits);
    report_recorder_notes(report, trace);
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
    .analysis = &waits_analysis,
    .report = report_snapshot};
REGISTER_COMMAND(snapshot);
