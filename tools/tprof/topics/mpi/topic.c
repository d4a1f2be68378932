/* What MPI adds to the snapshot and the page. Its times and its advice need the waits, and so are
 * in diagnosis/. */
#include "tools/tprof/topics/topic.h"
#include "tools/tprof/output/rows.h"
#include "tools/tprof/topics/profile/profile.h"

#include <string.h>

#define LARGEST_CALLS 5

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

    SORT(totals, compare_by_inclusive);
    EACH (total, totals) {
        const struct function *function = &trace->functions.items[total->sum.function];
        double mean = trace_seconds(trace, (double)total->sum.inclusive) / snapshot->ranks;

        if (function->paradigm == OTF2_PARADIGM_MPI &&
            strcmp(function->name, "MPI_Finalize") != 0 && table_row_count(table) < LARGEST_CALLS)
            TABLE_ADD(table, cell_text(function->name), cell_number(mean),
                      cell_number(mean / snapshot->elapsed), cell_count(total->sum.calls));
    }
    profile_totals_free(&totals);
}

const struct topic mpi_topic = {
    .analysis = &profile_analysis,
    .snapshot = {[SNAPSHOT_TABLES] = add_mpi_calls},
    .page_reports = {{"mpi", .main_table = "functions"}},
};
