/* tprof io: what each file cost. */
#include "tools/tprof/cli/command.h"
#include "common/base/sort.h"
#include "common/base/text.h"
#include "common/format/io.h"
#include "tools/tprof/cli/notes.h"
#include "tools/tprof/output/cells.h"
#include "tools/tprof/topics/io/analysis.h"
#include "tools/tprof/topics/profile/sampled/callers.h"

#include <limits.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#define TEXT_ROWS 15
#define FEWER_TEXT_ROWS 10
#define NAMED_MAPPINGS 3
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
/* add_row fills these too. They come last, so that the others keep their places in CSV. */
#define LAST_COLUMNS                                                                               \
    {"metadata_calls", NULL, UNIT_COUNT}, {"metadata_failures", NULL, UNIT_COUNT},                 \
    {                                                                                              \
        "mapped_bytes", NULL, UNIT_BYTES                                                           \
    }
#define LAST_COLUMN_COUNT 3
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

/* Adds the cells of TOTAL_COLUMNS, then `own`, then those of LAST_COLUMNS. */
static json_t *add_row(struct table *table, const struct trace *trace, const struct io_row *row,
                       json_t *const *own, size_t own_count)
{
    const struct io_totals *totals = &row->totals;
    const uint64_t *ticks = totals->ticks;
    json_t *cells[TOTAL_COLUMN_COUNT + MAX_OWN_COLUMNS + LAST_COLUMN_COUNT] = {
        cell_ticks(trace, io_ticks(totals)),    cell_count(totals->bytes[IO_READING]),
        cell_count(totals->calls[IO_READING]),  cell_count(totals->bytes[IO_WRITING]),
        cell_count(totals->calls[IO_WRITING]),  cell_bandwidth(trace, row),
        cell_count(totals->calls[IO_OPENING]),  cell_count(totals->calls[IO_SEEKING]),
        cell_count(totals->calls[IO_FLUSHING]), cell_count(totals->failures),
        cell_ticks(trace, ticks[IO_READING]),   cell_ticks(trace, ticks[IO_WRITING]),
        cell_ticks(trace, ticks[IO_FLUSHING]),  cell_ticks(trace, io_metadata_ticks(totals)),
    };
    size_t count = TOTAL_COLUMN_COUNT;

    for (size_t i = 0; i < own_count; i++)
        cells[count++] = own[i];
    cells[count++] = cell_count(io_metadata_calls(totals));
    cells[count++] = cell_count(totals->metadata_failures);
    cells[count++] = cell_count(totals->mapped_bytes);
    return table_add(table, cells, count);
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

static json_t *json_lower_layer(const struct trace *trace, const struct io_totals *totals)
{
    return json_pack("{so so so so so}", "bytes_read", cell_count(totals->lower.bytes[IO_READING]),
                     "bytes_written", cell_count(totals->lower.bytes[IO_WRITING]), "reads",
                     cell_count(totals->lower.calls[IO_READING]), "writes",
                     cell_count(totals->lower.calls[IO_WRITING]), "time_s",
                     cell_ticks(trace, totals->lower.ticks));
}

/* Seeking about in a buffered file makes stdio read far more than the program takes. */
static void report_read_ahead(struct report *report, const struct trace *trace,
                              const struct io_row *file)
{
    const uint64_t noticeable = 1 << 20;
    const struct io_totals *totals = &file->totals;

    if (totals->fetched_bytes > 2 * totals->bytes[IO_READING] + noticeable)
        report_note(report, "stdio read %s of %s from the kernel to give the program %s.",
                    in_words(UNIT_BYTES, (double)totals->fetched_bytes).text,
                    basename(trace->files.items[file->key.file].path),
                    in_words(UNIT_BYTES, (double)totals->bytes[IO_READING]).text);
}

static void add_file(struct table *table, const struct trace *trace, const struct io_row *row)
{
    json_t *object = ADD_ROW(table, trace, row, cell_count(row->processes), cell_layer(row),
                             PATH_CELLS(trace, row));

    if (row->totals.fetched_bytes > 0)
        json_object_set_new(object, "stdio_fetched_bytes", cell_count(row->totals.fetched_bytes));
    json_object_set_new(object, "sizes", json_sizes(&row->totals));
    if (io_both(row->totals.lower.calls) > 0)
        json_object_set_new(object, "lower_layer", json_lower_layer(trace, &row->totals));
}

static struct table *report_files(struct report *report, const struct trace *trace,
                                  const struct io_result *result)
{
    static const struct column columns[] = {TOTAL_COLUMNS,

                                            {"ranks", "Ranks", UNIT_COUNT},
                                            {"layer", "Layer", UNIT_TEXT},
                                            PATH_COLUMNS,
                                            LAST_COLUMNS,
                                            {0}};
    struct table *table = report_table(report, "files", "Files", columns);
    struct io_groups files = io_groups_make(&result->entries, IO_BY_FILE);
    size_t count = 0, mapped = 0;

    table->text_rows = TEXT_ROWS;
    EACH (group, files.list) {
        struct io_row row = io_group_row(&files, group);

        if (!row.has_handle)
            continue;
        add_file(table, trace, &row);
        if (count++ < TEXT_ROWS)
            report_read_ahead(report, trace, &row);
        if (row.totals.mapped_bytes > 0 && mapped++ < NAMED_MAPPINGS)
            report_note(report, "The program mapped %s of %s.",
                        in_words(UNIT_BYTES, (double)row.totals.mapped_bytes).text,
                        basename(trace->files.items[row.key.file].path));
    }
    if (mapped > NAMED_MAPPINGS)
        report_note(report, "It mapped %s files in all.",
                    in_words(UNIT_COUNT, (double)mapped).text);
    io_groups_free(&files);
    return table;
}

static void report_ranks(struct report *report, const struct trace *trace,
                         const struct io_result *result)
{
    static const struct column rank_columns[] = {
        TOTAL_COLUMNS, {"rank", "Rank", UNIT_ID}, LAST_COLUMNS, {0}};
    static const struct column share_columns[] = {
        TOTAL_COLUMNS, {"rank", "Rank", UNIT_ID}, PATH_COLUMNS, LAST_COLUMNS, {0}};
    struct table *ranks = report_table(report, "ranks", "Ranks", rank_columns);
    struct table *table = report_table(report, "file_ranks", "Files by rank", share_columns);
    struct io_groups shares = io_groups_make(&result->entries, IO_BY_FILE | IO_BY_PROCESS);

    ranks->text_rows = table->text_rows = TEXT_ROWS;
    ranks->not_in_text = table->not_in_text = trace->processes.count == 1;
    EACH (row, result->processes)
        ADD_ROW(ranks, trace, row, cell_rank(trace, row));
    EACH (group, shares.list) {
        struct io_row row = io_group_row(&shares, group);

        if (row.has_handle)
            ADD_ROW(table, trace, &row, cell_rank(trace, &row), PATH_CELLS(trace, &row));
    }
    io_groups_free(&shares);
}

struct upper_call {
    uint64_t calls, bytes;
};

/* For each file and call of the layer above that `lower` has, what the program asked of it. */
static struct upper_call *sum_upper_calls(const io_entries *entries, const struct io_groups *lower,
                                          struct map *index)
{
    struct upper_call *sums = xcalloc(lower->list.count, sizeof *sums);

    EACH (place, lower->order) {
        const struct io_key *key = &entries->items[*place].key.place;

        map_number(index, map_key(key->file, key->call));
    }
    EACH (entry, *entries) {
        uint32_t at = map_get(index, map_key(entry->key.place.file, entry->key.place.call));

        if (at == MAP_ABSENT || entry->key.is_lower)
            continue;
        sums[at].calls += entry->calls;
        sums[at].bytes += entry->key.activity < IO_DIRECTIONS ? entry->bytes : 0;
    }
    return sums;
}

/* A call such as MPI_Wait may do the work of others, and has no figures of its own here. */
static void report_lower_calls(struct report *report, const struct trace *trace,
                               const io_entries *entries)
{
    static const struct column columns[] = {{"upper_calls", "Calls", UNIT_COUNT},
                                            {"upper_bytes", "Bytes", UNIT_BYTES},
                                            {"upper_name", "Call", UNIT_TEXT},
                                            {"name", "Became", UNIT_TEXT},
                                            {"calls", "Times", UNIT_COUNT},
                                            {"bytes", "Moving", UNIT_BYTES},
                                            {"time_s", "Taking", UNIT_SECONDS},
                                            PATH_COLUMNS,
                                            {0}};
    struct table *table =
        report_table(report, "lower_calls", "What MPI-IO's calls became underneath", columns);
    struct io_groups lower = io_groups_make(entries, IO_BY_FILE | IO_BY_CALL | IO_BY_LOWER_CALL);
    struct map index = {0};
    struct upper_call *uppers = sum_upper_calls(entries, &lower, &index);

    table->text_rows = FEWER_TEXT_ROWS;
    EACH (group, lower.list) {
        struct io_row row = io_group_row(&lower, group);
        struct upper_call upper = uppers[map_get(&index, map_key(row.key.file, row.key.call))];

        if (io_lower_calls(&row.totals) > 0)
            TABLE_ADD(table, upper.calls > 0 ? cell_count(upper.calls) : json_null(),
                      upper.calls > 0 ? cell_count(upper.bytes) : json_null(),
                      cell_function(trace, row.key.call), cell_function(trace, row.key.lower_call),
                      cell_count(io_lower_calls(&row.totals)),
                      cell_count(io_both(row.totals.lower.bytes)),
                      cell_ticks(trace, row.totals.lower.ticks), PATH_CELLS(trace, &row));
    }
    free(uppers);
    map_free(&index);
    io_groups_free(&lower);
}

#define METADATA_COLUMNS                                                                           \
    {"time_s", "Time", UNIT_SECONDS}, {"calls", "Calls", UNIT_COUNT},                              \
        {"failures", "Failed", UNIT_COUNT},                                                        \
    {                                                                                              \
        "ranks", "Ranks", UNIT_COUNT                                                               \
    }
#define METADATA_CELLS(trace, row)                                                                 \
    cell_ticks(trace, io_ticks(&(row).totals)), cell_count(io_calls(&(row).totals)),               \
        cell_count((row).totals.metadata_failures), cell_count((row).processes)

static void report_metadata_calls(struct report *report, const struct trace *trace,
                                  const struct io_result *result)
{
    static const struct column columns[] = {METADATA_COLUMNS, {"name", "Call", UNIT_TEXT}, {0}};
    struct table *table = report_table(report, "metadata", "Metadata calls", columns);
    struct io_groups calls = io_groups_make(&result->entries, IO_BY_CALL | IO_ONLY_METADATA);

    table->text_rows = FEWER_TEXT_ROWS;
    EACH (group, calls.list) {
        struct io_row row = io_group_row(&calls, group);

        if (io_calls(&row.totals) > 0)
            TABLE_ADD(table, METADATA_CELLS(trace, row), cell_function(trace, row.key.call));
    }
    io_groups_free(&calls);
}

static void report_metadata_paths(struct report *report, const struct trace *trace,
                                  const struct io_result *result)
{
    static const struct column columns[] = {METADATA_COLUMNS, PATH_COLUMNS, {0}};
    struct table *table = report_table(report, "metadata_paths", "Metadata calls by path", columns);
    struct io_groups paths = io_groups_make(&result->entries, IO_BY_FILE | IO_ONLY_METADATA);

    table->text_rows = FEWER_TEXT_ROWS;
    EACH (group, paths.list) {
        struct io_row row = io_group_row(&paths, group);

        if (io_calls(&row.totals) > 0)
            TABLE_ADD(table, METADATA_CELLS(trace, row), PATH_CELLS(trace, &row));
    }
    io_groups_free(&paths);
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

static bool knows_callers(const struct callers *names, const io_entries *entries)
{
    EACH (entry, *entries)
        if (entry->key.place.file != NONE &&
            caller_of(names, entry->key.place.caller, entry->key.place.site) != NONE)
            return true;
    return false;
}

static void report_callers(struct report *report, struct trace *trace, const io_entries *entries)
{
    struct callers names = callers_make(trace);
    const struct column columns[] = {
        {"time_s", "Time", UNIT_SECONDS},
        {"calls", "Calls", UNIT_COUNT},
        {"bytes", "Bytes", UNIT_BYTES},
        {"name", "Call", UNIT_TEXT},
        {"function", knows_callers(&names, entries) ? "In" : NULL, UNIT_TEXT},
        {"site", "At", UNIT_TEXT},
        PATH_COLUMNS,
        {0}};
    struct table *table = report_table(report, "callers", "Where the calls are made", columns);
    struct io_groups callers = io_groups_make(entries, IO_BY_FILE | IO_BY_CALLER | IO_BY_CALL);

    table->text_rows = FEWER_TEXT_ROWS;
    EACH (group, callers.list) {
        struct io_row row = io_group_row(&callers, group);

        if (io_calls(&row.totals) > 0)
            TABLE_ADD(table, cell_ticks(trace, io_ticks(&row.totals)),
                      cell_count(io_calls(&row.totals)), cell_count(io_both(row.totals.bytes)),
                      cell_function(trace, row.key.call),
                      cell_function(trace, caller_of(&names, row.key.caller, row.key.site)),
                      cell_text(trace_site_text(trace, row.key.site)), PATH_CELLS(trace, &row));
    }
    io_groups_free(&callers);
    callers_free(&names);
}

static void report_unrecorded(struct report *report, const struct trace *trace)
{
    EACH (process, trace->processes)
        EACH (property, process->properties)
            if (process->selected && strcmp(property->name, PROPERTY_NOTE) == 0 &&
                starts_with(property->text, IO_UNRECORDED))
                report_note(report, "%s", property->text);
}

static int report_io(const struct call *call, struct trace *trace, struct report *report)
{
    const struct io_result *result = trace_result(trace, &io_analysis);
    const struct io_totals *totals = &result->all;
    bool is_known = io_was_collected(trace);

    (void)call;
    report_fact(report, "bytes_read", "Read", UNIT_BYTES,
                is_known ? cell_count(totals->bytes[IO_READING]) : json_null(), NULL);
    report_fact(report, "bytes_written", "Written", UNIT_BYTES,
                is_known ? cell_count(totals->bytes[IO_WRITING]) : json_null(), NULL);
    report_fact(report, "time_s", "Time in I/O calls", UNIT_SECONDS,
                is_known ? cell_ticks(trace, io_ticks(totals)) : json_null(),
                is_known && trace->locations.count > 1 ? "summed over ranks and threads" : NULL);
    report_fact(report, "metadata_s", "In metadata calls", UNIT_SECONDS,
                is_known ? cell_ticks(trace, io_metadata_ticks(totals)) : json_null(), NULL);
    report_files(report, trace, result)->if_empty = is_known
                                                        ? "No file on a disk was read or written."
                                                        : "File I/O was not recorded in this run.";
    report_lower_calls(report, trace, &result->entries);
    report_ranks(report, trace, result);
    report_sizes(report, totals);
    report_metadata_calls(report, trace, result);
    report_metadata_paths(report, trace, result);
    report_callers(report, trace, &result->entries);
    report_unrecorded(report, trace);
    report_other_processes(report, trace);
    if (totals->failures > 0)
        report_note(report, "%s reads, writes or flushes failed or never returned.",
                    in_words(UNIT_COUNT, (double)totals->failures).text);
    if (result->has_estimated_sites) {
        report_mark_estimated(report);
        report_note(report,
                    "The bytes and time of some non-blocking operations are divided among "
                    "the lines that began them by an estimate. Each file's sums are exact.");
    }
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
        "MPI-IO calls, with a histogram of request sizes and the lines that made the calls. "
        "Metadata calls, such as stat and mkdir, are shown by call and by path.\n"
        "Only the outermost layer counts, so what MPI-IO writes through POSIX counts once; a table "
        "of its own shows those POSIX calls. "
        "Bandwidth is the bytes over the time of the rank that spent longest on the file.",
    .analysis = &io_analysis,
    .report = report_io,
};
REGISTER_COMMAND(command);
