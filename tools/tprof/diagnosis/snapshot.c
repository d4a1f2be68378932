/* tprof snapshot: a run on one screen, and what to look at first. */
#include "tools/tprof/cli/notes.h"
#include "tools/tprof/diagnosis/advice/verdict.h"
#include "tools/tprof/diagnosis/efficiency_lines.h"
#include "tools/tprof/diagnosis/hang/hang.h"
#include "tools/tprof/diagnosis/info/brief.h"
#include "tools/tprof/diagnosis/processors.h"
#include "tools/tprof/diagnosis/waits/command.h"
#include "tools/tprof/topics/topic.h"

static void add_times(const struct snapshot *snapshot, const struct overview *overview)
{
    report_heading(snapshot->report, "Time, as a mean over ranks");
    char *hosts = overview->hosts > 0
                      ? xasprintf(", %u host%s", overview->hosts, plural(overview->hosts))
                      : xstrdup("");

    snapshot_add(snapshot, "elapsed_s", "Elapsed", UNIT_SECONDS, overview->elapsed,
                 "%u rank%s, %u thread%s%s", overview->ranks, plural(overview->ranks),
                 overview->threads, plural(overview->threads), hosts);
    free(hosts);
    report_fact(snapshot->report, "rank_count", NULL, UNIT_COUNT, cell_count(overview->ranks),
                NULL);
    report_fact(snapshot->report, "thread_count", NULL, UNIT_COUNT, cell_count(overview->threads),
                NULL);
    report_fact(snapshot->report, "host_count", NULL, UNIT_COUNT,
                overview->hosts > 0 ? cell_count(overview->hosts) : json_null(), NULL);
    snapshot_add_time(snapshot, "mpi_time_s", "MPI", overview->mpi_time, "");
    snapshot_add_time(snapshot, "mpi_imbalance_s", "MPI imbalance", overview->mpi_imbalance,
                      overview->waits->is_estimated ? ", waiting for other ranks (estimated)"
                                                    : ", waiting for other ranks");
}

static void add_topics(const struct snapshot *snapshot, enum snapshot_section section)
{
    for (const struct topic *const *topic = TOPICS; *topic != NULL; topic++)
        if ((*topic)->snapshot[section] != NULL)
            (*topic)->snapshot[section](snapshot);
}

static int report_snapshot(const struct call *call, struct trace *trace, struct report *report)
{
    if (call_option(call, "brief") != NULL)
        return report_brief(trace, report);
    for (const struct topic *const *topic = TOPICS; *topic != NULL; topic++)
        if ((*topic)->analysis != NULL)
            trace_want(trace, (*topic)->analysis);
    want_hang(trace);

    struct overview overview = take_overview(trace);
    struct snapshot snapshot = {report, trace, overview.ranks, overview.elapsed,
                                overview.file_wait};
    struct hang *hang = find_hang(trace);

    report_prefer_facts(report);
    snapshot_hang(&snapshot, hang);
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
    snapshot_verdict(&snapshot, &overview, hang);
    describe_waits(report, trace, overview.waits);
    report_recorder_notes(report, trace);
    if (hang != NULL)
        hang_free(hang);
    overview_free(&overview);
    return STATUS_OK;
}

static const struct command snapshot = {
    .name = "snapshot",
    .summary = "the run on one screen, and what to look at first",
    .description =
        "Prints the time in MPI, OpenMP and I/O, the POP efficiencies, the use of memory and "
        "processors, and the largest MPI calls.\n"
        "For a hung run it says who waits for whom.\n"
        "It ends with advice, ranked by the seconds that it could gain. Each item names a function "
        "or a line, and the command that shows more. Gains may overlap, so they do not add up.",
    .options =
        (const struct command_option[]){
            {"brief", 0, NULL, "print only a few lines, with the first advice"}, {0}},
    .analysis = &waits_analysis,
    .report = report_snapshot};
REGISTER_COMMAND(snapshot);
