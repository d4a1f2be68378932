/* tprof mpi: which calls, how many bytes, and between whom. */
#include "tools/tprof/cli/command.h"
#include "common/base/sort.h"
#include "tools/tprof/output/terminal.h"
#include "tools/tprof/topics/mpi/heatmap.h"
#include "tools/tprof/topics/mpi/tables.h"

#include <math.h>
#include <stdlib.h>

enum {
    TEXT_ROWS = 16,
    TEXT_CALLS_PER_RANK = 3,
    BAR_WIDTH = 30
};

static json_t *name_of(const struct mpi_report *mpi, const struct mpi_usage *usage)
{
    return cell_text(mpi->trace->functions.items[usage->function].name);
}

static json_t *number_of(const struct mpi_report *mpi, const struct mpi_rank *rank)
{
    return cell_id(mpi->trace->processes.items[rank->process].rank);
}

static const struct column rank_call_columns[] = {
    {"rank", "Rank", UNIT_ID}, {"name", "Function", UNIT_TEXT}, COST_COLUMNS{0}};

static json_t *add_rank_call(const struct mpi_report *mpi, struct table *table,
                             const struct mpi_rank *rank, size_t index)
{
    const struct mpi_usage *usage = &rank->functions.items[index];

    return TABLE_ADD(table, number_of(mpi, rank), name_of(mpi, usage),
                     COST_CELLS(mpi->trace, usage->cost, rank->span));
}

/* JSON has each rank's calls inside the rank; CSV has them as its first table. */
static void add_ranks(const struct mpi_report *mpi, struct table *calls)
{
    static const struct column columns[] = {{"rank", "Rank", UNIT_ID},
                                            {"call_count", "Calls", UNIT_COUNT},
                                            {"time_s", "Time", UNIT_SECONDS},
                                            {"share", "Share", UNIT_FRACTION},
                                            {"bytes", NULL, UNIT_BYTES},
                                            {"bytes_sent", "Sent", UNIT_BYTES},
                                            {"bytes_received", "Received", UNIT_BYTES},
                                            {0}};
    struct table *ranks = report_table(mpi->report, "ranks", "MPI by rank", columns);

    ranks->text_rows = TEXT_ROWS;
    for (size_t i = 0; i < mpi->traffic->ranks.count; i++) {
        const struct mpi_rank *rank = &mpi->traffic->ranks.items[i];
        json_t *own = json_array();

        for (size_t k = 0; k < rank->functions.count; k++)
            json_array_append(own, add_rank_call(mpi, calls, rank, k));
        json_object_set_new(
            TABLE_ADD(ranks, number_of(mpi, rank), COST_CELLS(mpi->trace, rank->total, rank->span)),
            "calls", own);
    }
}

static void add_longest_calls(const struct mpi_report *mpi)
{
    struct table *table = report_table(mpi->report, "longest_calls",
                                       "The longest calls of each rank", rank_call_columns);

    table->not_in_json = true;
    table->text_rows = (size_t)TEXT_CALLS_PER_RANK * TEXT_ROWS / 2;
    for (size_t i = 0; i < mpi->traffic->ranks.count; i++) {
        const struct mpi_rank *rank = &mpi->traffic->ranks.items[i];

        for (size_t k = 0; k < rank->functions.count && k < TEXT_CALLS_PER_RANK; k++)
            add_rank_call(mpi, table, rank, k);
    }
}

static void add_functions(const struct mpi_report *mpi)
{
    static const struct column columns[] = {{"name", "Function", UNIT_TEXT}, COST_COLUMNS{0}};
    struct table *table =
        report_table(mpi->report, "functions", "MPI by function, summed over ranks", columns);

    table->text_rows = TEXT_ROWS;
    for (size_t i = 0; i < mpi->traffic->functions.count; i++) {
        const struct mpi_usage *usage = &mpi->traffic->functions.items[i];

        TABLE_ADD(table, name_of(mpi, usage), COST_CELLS(mpi->trace, usage->cost, mpi->span));
    }
}

static void add_sites(const struct mpi_report *mpi)
{
    static const struct column columns[] = {{"name", "Function", UNIT_TEXT},
                                            COST_COLUMNS{"file", NULL, UNIT_TEXT},
                                            {"line", NULL, UNIT_ID},
                                            {NULL, "Called at", UNIT_TEXT},
                                            {0}};
    struct table *table = report_table(mpi->report, "sites", "Call sites", columns);

    table->text_rows = 10;
    table->if_empty = "n/a: this trace does not say where its calls were made.";
    for (size_t i = 0; i < mpi->traffic->sites.count; i++) {
        const struct mpi_usage *usage = &mpi->traffic->sites.items[i];
        const struct site *site = &mpi->trace->sites.items[usage->site];

        TABLE_ADD(table, name_of(mpi, usage), COST_CELLS(mpi->trace, usage->cost, mpi->span),
                  cell_text(site->file), cell_id(site->line > 0 ? site->line : NONE),
                  cell_text(trace_site_text(mpi->trace, usage->site)));
    }
}

static void add_sizes(const struct mpi_report *mpi, const char *key, const char *title,
                      const struct mpi_sizes *sizes)
{
    static const struct column columns[] = {{"min_bytes", "From", UNIT_BYTES},
                                            {"max_bytes", NULL, UNIT_BYTES},
                                            {NULL, "Below", UNIT_BYTES},
                                            {"messages", "Messages", UNIT_COUNT},
                                            {"bytes", "Bytes", UNIT_BYTES},
                                            {NULL, "", UNIT_TEXT},
                                            {0}};
    static const char bar[BAR_WIDTH + 1] = "##############################";
    struct table *table = report_table(mpi->report, key, title, columns);
    uint64_t most = 0;

    for (int i = 0; i < TOTALS_SIZE_CLASSES; i++)
        most = sizes[i].messages > most ? sizes[i].messages : most;
    for (int i = 0; i < TOTALS_SIZE_CLASSES; i++) {
        uint64_t least = class_least(i), largest = class_most(i);

        if (sizes[i].messages == 0)
            continue;
        TABLE_ADD(
            table, cell_count(least), cell_count(largest), cell_number((double)largest + 1),
            cell_count(sizes[i].messages), cell_count(sizes[i].bytes),
            cell_format("%.*s", (int)ceil((double)sizes[i].messages / most * BAR_WIDTH), bar));
    }
}

static void add_matrix(const struct mpi_report *mpi, const char *key, const char *title,
                       const mpi_flows *flows)
{
    static const struct column columns[] = {{"from", "From", UNIT_ID},
                                            {"to", "To", UNIT_ID},
                                            {"messages", "Messages", UNIT_COUNT},
                                            {"bytes", "Bytes", UNIT_BYTES},
                                            {0}};
    struct table *table = report_table(mpi->report, key, title, columns);

    for (size_t i = 0; i < flows->count; i++)
        TABLE_ADD(table, cell_id(flows->items[i].from), cell_id(flows->items[i].to),
                  cell_count(flows->items[i].messages), cell_count(flows->items[i].bytes));
    table->not_in_text = flows->count > TEXT_ROWS;
    if (flows->count == 0)
        return;
    if (table->not_in_text)
        report_heading(mpi->report, title);

    char *map = heatmap_draw(flows, mpi->trace->rank_count, terminal_has_colour());
    report_drawing(mpi->report, map);
    free(map);
}

static void note_missing_messages(const struct mpi_report *mpi)
{
    EACH (usage, mpi->traffic->functions)
        if (usage->cost.omissions & OMITS_MESSAGES)
            report_note(mpi->report,
                        "This trace has no messages for %s, so the sizes and the matrix lack them.",
                        mpi->trace->functions.items[usage->function].name);
}

static int report_mpi(const struct call *call, struct trace *trace, struct report *report)
{
    struct mpi_report mpi = {report, trace, trace_result(trace, &mpi_analysis), 0};
    const struct mpi_traffic *traffic = mpi.traffic;
    struct table *calls = report_table(report, "calls", "Calls", rank_call_columns);

    (void)call;
    calls->not_in_json = calls->not_in_text = true;
    for (size_t i = 0; i < traffic->ranks.count; i++)
        mpi.span += (double)traffic->ranks.items[i].span;
    if (traffic->functions.count == 0) {
        report_set(report, "ranks", json_array());
        report_set(report, "matrix", json_array());
        report_set(report, "communicators", json_array());
        if (!(gaps_of_trace(trace) & GAP_MPI_UNSEEN))
            report_note(report, "No MPI call was recorded in this part of the run.");
        return STATUS_OK;
    }
    note_missing_messages(&mpi);
    add_functions(&mpi);
    add_ranks(&mpi, calls);
    add_longest_calls(&mpi);
    add_sites(&mpi);
    add_comm_tables(&mpi);
    add_sizes(&mpi, "sizes", "Sizes of point-to-point messages", traffic->message_sizes);
    add_matrix(&mpi, "matrix", "Point-to-point messages between ranks", &traffic->messages);
    add_sizes(&mpi, "rma_sizes", "Sizes of one-sided transfers", traffic->transfer_sizes);
    add_matrix(&mpi, "rma_matrix", "One-sided transfers between ranks", &traffic->transfers);
    return STATUS_OK;
}

static const struct command command = {
    .name = "mpi",
    .summary = "which MPI calls, how many bytes, between whom",
    .description =
        "Shows the count, time and bytes of MPI calls by function, rank, call site and "
        "communicator, the sizes of messages and collectives, and who sends how much to whom.\n"
        "A share is of the ranks' whole time. The bytes of a non-blocking call count for that "
        "call, not for its wait. A collective counts as if each block went straight to each rank "
        "that needs it, and is not in the matrix.",
    .analysis = &mpi_analysis,
    .report = report_mpi,
};
REGISTER_COMMAND(command);
