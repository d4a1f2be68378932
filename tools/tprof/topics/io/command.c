/* tprof io: what each file cost. */
#include "tools/tprof/cli/command.h"
#include "tools/tprof/output/cells.h"
#include "tools/tprof/topics/io/analysis.h"

#include <limits.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#define TEXT_ROWS 15
#define BAR_WIDTH 30

/* The columns that add_row fills. */
#define TOTAL_COLUMNS                                                                              \
    {"time_s", "Time", UNIT_SECONDS}, {"bytes_read", "Read", UNIT_BYTES},                          \
        {"reads", "Reads", UNIT_COUNT}, {"bytes_written", "Written", UNIT_BYTES},                  \
        {"writes", "Writes", UNIT_COUNT}, {"bytes_per_s", "Bandwidth", UNIT_RATE},                 \
        {"opens", NULL, UNIT_COUNT}, {"seeks", NULL, UNIT_COUNT}, {"flushes", NULL, UNIT_COUNT},   \
        {"failures", NULL, UNIT_COUNT}, {"read_s", NULL, UNIT_SECONDS},                            \
        {"write_s", NULL, UNIT_SECONDS}, {"flush_s", NULL, UNIT_SECONDS},                          \
    {                                                                                              \
        "metadata_s", NULL, UNIT_SECONDS                                                           \
    }
#define TOTAL_COLUMN_COUNT 14
#define MAX_OWN_COLUMNS 4
#define PATH_COLUMNS                                                                               \
    {"path", NULL, UNIT_TEXT},                                                                     \
    {                                                                                              \
        NULL, "File", UNIT_TEXT                                                                    \
    }

/* Processes work side by side, so the one that takes longest sets the pace. */
static json_t *cell_bandwidth(const struct trace *trace, const struct io_row *row)
{
    double bytes = (double)row->totals.bytes[IO_READING] + (double)row->totals.bytes[IO_WRITING];
    bool is_measured = bytes > 0 && row->slowest_ticks > 0;

    return cell_number(is_measured ? bytes / trace_seconds(trace, (double)row->slowest_ticks)
                                   : NAN);
}

/* Adds the totals of `row`, then `own`. */
static json_t *add_row(struct table *table, const struct trace *trace, const struct io_row *row,
                       json_t *const *own, size_t own_count)
{
    const struct io_totals *totals = &row->totals;
    const uint64_t *ticks = totals->ticks;
    json_t *cells[TOTAL_COLUMN_COUNT + MAX_OWN_COLUMNS] = {
        cell_ticks(trace, io_ticks(totals)),
        cell_count(totals->bytes[IO_READING]),
        cell_count(totals->calls[IO_READING]),
        cell_count(totals->bytes[IO_WRITING]),
        cell_count(totals->calls[IO_WRITING]),
        cell_bandwidth(trace, row),
        cell_count(totals->calls[IO_OPENING]),
        cell_count(totals->calls[IO_SEEKING]),
        cell_count(totals->calls[IO_FLUSHING]),
        cell_count(totals->failures),
        cell_ticks(trace, ticks[IO_READING]),
        cell_ticks(trace, ticks[IO_WRITING]),
        cell_ticks(trace, ticks[IO_FLUSHING]),
        cell_ticks(trace, ticks[IO_OPENING] + ticks[IO_SEEKING] + ticks[IO_OTHER]),
    };

    for (size_t i = 0; i < own_count; i++)
        cells[TOTAL_COLUMN_COUNT + i] = own[i];
    return table_add(table, cells, TOTAL_COLUMN_COUNT + own_count);
}

#define ADD_ROW(table, trace, row, ...)                                                            \
    add_row(table, trace, row, (json_t *const[]){__VA_ARGS__},                                     \
            sizeof((json_t *const[]){__VA_ARGS__}) / sizeof(json_t *))

/* Text names a file below the current folder as the user would. */
static json_t *cell_short_path(const char *path)
{
    char folder[PATH_MAX];
    size_t length = getcwd(folder, sizeof folder) != NULL ? strlen(folder) : 0;
    bool is_below = length > 0 && strncmp(path, folder, length) == 0 && path[length] == '/';

    return cell_text(is_below ? path + length + 1 : path);
}

#define PATH_CELLS(trace, row)                                                                     \
    cell_text((trace)->files.items[(row)->key.file].path),                                         \
        cell_short_path((trace)->files.items[(row)->key.file].path)

static json_t *cell_rank(const struct trace *trace, const struct io_row *row)
{
    return cell_id(trace->processes.items[row->key.process].rank);
}

static json_t *cell_layer(const struct io_row *row)
{
    if (row->layer == NULL)
        return cell_text("several");
    return cell_text(strcmp(row->layer, "ISOC") == 0 ? "stdio" : row->layer);
}

static json_t *json_sizes(const struct io_totals *totals)
{
    json_t *sizes = json_array();

    for (unsigned size = 0; size < IO_SIZE_CLASSES; size++) {
        uint64_t reads = totals->sizes[IO_READING][size], writes = totals->sizes[IO_WRITING][size];

        if (reads + writes > 0)
            json_array_append_new(
                sizes, json_pack("{so so so}", "min_bytes", cell_count(io_class_minimum(size)),
                                 "reads", cell_count(reads), "writes", cell_count(writes)));
    }
    return sizes;
}

static struct table *report_files(struct report *report, const struct trace *trace,
                                  const struct io_rows *files)
{
    static const struct column columns[] = {TOTAL_COLUMNS,
                                            {"ranks", "Ranks", UNIT_COUNT},
                                            {"layer", "Layer", UNIT_TEXT},
                                            PATH_COLUMNS,
                                            {0}};
    struct table *table = report_table(report, "files", "Files", columns);

    table->text_rows = TEXT_ROWS;
    for (const struct io_row *row = files->items; row < files->items + files->count; row++) {
        json_t *object = ADD_ROW(table, trace, row, cell_count(row->processes), cell_layer(row),
                                 PATH_CELLS(trace, row));
        const uint64_t *lower = row->totals.lower_bytes;

        if (row->totals.fetched_bytes > 0)
            json_object_set_new(object, "stdio_fetched_bytes",
                                cell_count(row->totals.fetched_bytes));
        json_object_set_new(object, "sizes", json_sizes(&row->totals));
        if (lower[IO_READING] + lower[IO_WRITING] > 0)
            json_object_set_new(object, "lower_layer",
                                json_pack("{so so}", "bytes_read", cell_count(lower[IO_READING]),
                                          "bytes_written", cell_count(lower[IO_WRITING])));
    }
    return table;
}

static void report_ranks(struct report *report, const struct trace *trace,
                         const struct io_result *result)
{
    static const struct column rank_columns[] = {TOTAL_COLUMNS, {"rank", "Rank", UNIT_ID}, {0}};
    static const struct column share_columns[] = {
        TOTAL_COLUMNS, {"rank", "Rank", UNIT_ID}, PATH_COLUMNS, {0}};
    struct table *ranks = report_table(report, "ranks", "Ranks", rank_columns);
    struct table *shares = report_table(report, "file_ranks", "Files by rank", share_columns);

    ranks->text_rows = shares->text_rows = TEXT_ROWS;
    ranks->not_in_text = shares->not_in_text = trace->processes.count == 1;
    for (size_t i = 0; i < result->processes.count; i++) {
        const struct io_row *row = &result->processes.items[i];

        ADD_ROW(ranks, trace, row, cell_rank(trace, row));
    }
    for (size_t i = 0; i < result->shares.count; i++) {
        const struct io_row *row = &result->shares.items[i];

        ADD_ROW(shares, trace, row, cell_rank(trace, row), PATH_CELLS(trace, row));
    }
}

static json_t *cell_size_range(unsigned size)
{
    struct words from = in_words(UNIT_BYTES, (double)io_class_minimum(size));

    if (size == 0 || size == IO_SIZE_CLASSES - 1)
        return cell_format(size == 0 ? "%s" : "%s or more", from.text);
    return cell_format("%s to below %s", from.text,
                       in_words(UNIT_BYTES, (double)io_class_minimum(size + 1)).text);
}

static void report_sizes(struct report *report, const struct io_totals *totals)
{
    static const struct column columns[] = {{"min_bytes", NULL, UNIT_BYTES},
                                            {"max_bytes", NULL, UNIT_BYTES},
                                            {NULL, "Size", UNIT_TEXT},
                                            {"reads", "Reads", UNIT_COUNT},
                                            {"writes", "Writes", UNIT_COUNT},
                                            {NULL, "Share of requests", UNIT_TEXT},
                                            {0}};
    struct table *table = report_table(report, "sizes", "Request sizes", columns);
    double all = (double)totals->calls[IO_READING] + (double)totals->calls[IO_WRITING];
    char bar[BAR_WIDTH + 1] = "";

    memset(bar, '#', BAR_WIDTH);
    for (unsigned size = 0; size < IO_SIZE_CLASSES; size++) {
        uint64_t reads = totals->sizes[IO_READING][size], writes = totals->sizes[IO_WRITING][size];
        bool is_last = size == IO_SIZE_CLASSES - 1;

        if (reads + writes > 0)
            TABLE_ADD(
                table, cell_count(io_class_minimum(size)),
                is_last ? json_null() : cell_count(io_class_minimum(size + 1) - 1),
                cell_size_range(size), cell_count(reads), cell_count(writes),
                cell_format("%.*s", (int)(BAR_WIDTH * (double)(reads + writes) / all + 0.5), bar));
    }
}

static bool knows_callers(const struct io_rows *callers)
{
    for (size_t i = 0; i < callers->count; i++) {
        if (callers->items[i].key.caller != NONE)
            return true;
    }
    return false;
}

static void report_callers(struct report *report, const struct trace *trace,
                           const struct io_rows *callers)
{
    const struct column columns[] = {{"time_s", "Time", UNIT_SECONDS},
                                     {"calls", "Calls", UNIT_COUNT},
                                     {"bytes", "Bytes", UNIT_BYTES},
                                     {"name", "Call", UNIT_TEXT},
                                     {"function", knows_callers(callers) ? "In" : NULL, UNIT_TEXT},
                                     {"site", "At", UNIT_TEXT},
                                     PATH_COLUMNS,
                                     {0}};
    struct table *table = report_table(report, "callers", "Where the calls are made", columns);

    table->text_rows = 10;
    for (const struct io_row *row = callers->items; row < callers->items + callers->count; row++) {
        uint64_t calls = 0;

        for (int activity = 0; activity < IO_ACTIVITIES; activity++)
            calls += row->totals.calls[activity];
        if (calls > 0)
            TABLE_ADD(table, cell_ticks(trace, io_ticks(&row->totals)), cell_count(calls),
                      cell_count(row->totals.bytes[IO_READING] + row->totals.bytes[IO_WRITING]),
                      cell_function(trace, row->key.call), cell_function(trace, row->key.caller),
                      cell_text(trace_site_text(trace, row->key.site)), PATH_CELLS(trace, row));
    }
}

/* Seeking about in a buffered file makes stdio read far more than the program takes. */
static void report_read_ahead(struct report *report, const struct trace *trace,
                              const struct io_rows *files)
{
    const uint64_t noticeable = 1 << 20;

    for (size_t i = 0; i < files->count && i < TEXT_ROWS; i++) {
        const struct io_totals *totals = &files->items[i].totals;

        if (totals->fetched_bytes > 2 * totals->bytes[IO_READING] + noticeable)
            report_note(report, "stdio read %s of %s from the kernel to give the program %s.",
                        in_words(UNIT_BYTES, (double)totals->fetched_bytes).text,
                        basename(trace->files.items[files->items[i].key.file].path),
                        in_words(UNIT_BYTES, (double)totals->bytes[IO_READING]).text);
    }
}

static int report_io(const struct call *call, struct trace *trace, struct report *report)
{
    const struct io_result *result = trace_result(trace, &io_analysis);
    const struct io_totals *totals = &result->all.totals;
    bool is_known = io_was_collected(trace);

    (void)call;
    report_fact(report, "bytes_read", "Read", UNIT_BYTES,
                is_known ? cell_count(totals->bytes[IO_READING]) : json_null(), NULL);
    report_fact(report, "bytes_written", "Written", UNIT_BYTES,
                is_known ? cell_count(totals->bytes[IO_WRITING]) : json_null(), NULL);
    report_fact(report, "time_s", "Time in I/O calls", UNIT_SECONDS,
                is_known ? cell_ticks(trace, io_ticks(totals)) : json_null(),
                is_known && trace->locations.count > 1 ? "summed over ranks and threads" : NULL);
    report_files(report, trace, &result->files)->if_empty =
        is_known ? "No file on a disk was read or written."
                 : "File I/O was not recorded in this run.";
    report_ranks(report, trace, result);
    report_sizes(report, totals);
    report_callers(report, trace, &result->callers);
    report_read_ahead(report, trace, &result->files);
    if (totals->failures > 0)
        report_note(report, "%s reads, writes or flushes failed or never returned.",
                    in_words(UNIT_COUNT, (double)totals->failures).text);
    if (result->has_batches)
        report_note(report, "Frequent stdio calls that their buffer served were counted but not "
                            "timed: their time is their callers'.");
    return STATUS_OK;
}

static const struct command command = {
    .name = "io",
    .summary = "show what each file cost",
    .description =
        "For each file and rank: the bytes, operations, time and bandwidth of POSIX, stdio and "
        "MPI-IO calls, with a histogram of request sizes and the lines that made the calls.\n"
        "Only the outermost layer counts, so what MPI-IO writes through POSIX counts once. "
        "Bandwidth is the bytes over the time of the rank that spent longest on the file.",
    .analysis = &io_analysis,
    .report = report_io,
};
REGISTER_COMMAND(command);
