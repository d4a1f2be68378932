#include "tools/tprof/topics/hotspots/tables.h"

#include "common/base/sort.h"
#include "tools/tprof/output/cells.h"
#include "tools/tprof/output/rows.h"
#include "tools/tprof/topics/hotspots/tree.h"

#include <math.h>
#include <string.h>

#define INLINED " [inlined]"
#define TEXT_ROWS 20
#define TREE_MIN_PERCENT 0.5
#define MAX_INDENT 40

static json_t *share(const struct hotspots_report *hotspots, double seconds)
{
    return cell_number(seconds / hotspots->stacks->seconds);
}

static struct table *add_functions(const struct hotspots_report *hotspots)
{
    static const struct column COLUMNS[] = {{"name", NULL, UNIT_TEXT},
                                            {"self_s", "Own", UNIT_SECONDS},
                                            {"share", "Share", UNIT_FRACTION},
                                            {"total_s", "Total", UNIT_SECONDS},
                                            {"module", "Module", UNIT_TEXT},
                                            {"file", NULL, UNIT_TEXT},
                                            {"line", NULL, UNIT_ID},
                                            {"inlined", NULL, UNIT_FLAG},
                                            {"kernel_s", NULL, UNIT_SECONDS},
                                            {NULL, "Function", UNIT_TEXT},
                                            {0}};
    struct table *table = report_table(hotspots->report, "functions", "Hot functions", COLUMNS);

    EACH (function, hotspots->functions) {
        const struct routine *routine = function->routine;

        TABLE_ADD(table, cell_text(routine->name), cell_number(function->self),
                  share(hotspots, function->self), cell_number(function->total),
                  cell_text(basename(routine->module)),
                  cell_text(routine->line > 0 ? routine->file : NULL),
                  cell_id(routine->line > 0 ? routine->line : NONE),
                  json_boolean(function->is_inlined),
                  cell_number(hotspots->knows_kernel ? function->kernel : NAN),
                  cell_label(0, routine->name, function->is_inlined ? INLINED : ""));
    }
    return table;
}

static void note_missing_lines(const struct hotspots_report *hotspots, double with_lines)
{
    const struct stacks *stacks = hotspots->stacks;
    double all = stacks->seconds, undescribed = 0;

    EACH (function, hotspots->functions)
        if (function->routine->line == 0 && function->routine->library == LIBRARY_NONE)
            undescribed += function->self;
    /* No option of the compiler would give a library its lines. */
    EACH (node, stacks->nodes)
        if (node->site == NONE && stacks->routines.items[node->routine].library != LIBRARY_NONE)
            with_lines += node->self;
    undescribed = fmin(undescribed, all - with_lines);
    if (undescribed > 0.1 * all)
        report_note(hotspots->report,
                    "%s of the time is in code without line numbers: compile it with -g, or "
                    "install its debug package, and run again.",
                    in_words(UNIT_FRACTION, undescribed / all).text);
    if (all - with_lines - undescribed > 0.1 * all)
        report_note(hotspots->report,
                    "%s of the time is in code that the compiler gave to no line.",
                    in_words(UNIT_FRACTION, (all - with_lines - undescribed) / all).text);
}

static struct table *add_lines(const struct hotspots_report *hotspots)
{
    static const struct column COLUMNS[] = {
        {"file", NULL, UNIT_TEXT},       {"line", NULL, UNIT_ID},
        {"self_s", "Own", UNIT_SECONDS}, {"share", "Share", UNIT_FRACTION},
        {NULL, "Line", UNIT_TEXT},       {"function", NULL, UNIT_TEXT},
        {NULL, "Function", UNIT_TEXT},   {0}};
    struct table *table = report_table(hotspots->report, "lines", "Hot lines", COLUMNS);
    hot_lines lines = flat_lines(hotspots->stacks, hotspots->folds_inlined, NULL);
    double seconds = 0;

    EACH (line, lines) {
        TABLE_ADD(table, cell_text(line->site->file), cell_id(line->site->line),
                  cell_number(line->self), share(hotspots, line->self),
                  cell_format("%s:%u", basename(line->site->file), line->site->line),
                  cell_text(line->routine->name), cell_label(0, line->routine->name, ""));
        seconds += line->self;
    }
    note_missing_lines(hotspots, seconds);
    free(lines.items);
    return table;
}

static struct table *add_modules(const struct hotspots_report *hotspots)
{
    static const struct column COLUMNS[] = {{"name", NULL, UNIT_TEXT},
                                            {"self_s", "Own", UNIT_SECONDS},
                                            {"share", "Share", UNIT_FRACTION},
                                            {"path", "Module", UNIT_TEXT},
                                            {0}};
    struct table *table = report_table(hotspots->report, "modules", "By module", COLUMNS);
    hot_modules modules = flat_modules(hotspots->stacks, false);

    EACH (module, modules)
        TABLE_ADD(table, cell_text(basename(module->path)), cell_number(module->self),
                  share(hotspots, module->self), cell_text(module->path));
    free(modules.items);
    return table;
}

static const struct location *location_of(const struct hotspots_report *hotspots,
                                          const struct sampled_thread *thread)
{
    return &hotspots->stacks->trace->locations.items[thread->location];
}

static struct table *add_ranks(const struct hotspots_report *hotspots)
{
    static const struct column COLUMNS[] = {{"rank", "Rank", UNIT_ID},
                                            {"self_s", "Time", UNIT_SECONDS},
                                            {"share", "Share", UNIT_FRACTION},
                                            {"hottest", "Hottest function", UNIT_TEXT},
                                            {0}};
    struct table *table = report_table(hotspots->report, "ranks", "By rank", COLUMNS);
    const struct stacks *stacks = hotspots->stacks;
    struct sampled_thread all = {0};

    EACH (thread, stacks->threads) {
        uint32_t rank = location_of(hotspots, thread)->rank;

        all.seconds += thread->seconds;
        EACH (hit, thread->hits)
            *ARRAY_ADD(all.hits) = *hit;
        if (all.hits.count == 0 || (thread + 1 < stacks->threads.items + stacks->threads.count &&
                                    location_of(hotspots, thread + 1)->rank == rank))
            continue;
        TABLE_ADD(table, cell_id(rank), cell_number(all.seconds), share(hotspots, all.seconds),
                  cell_text(flat_hottest(stacks, hotspots->folds_inlined, &all)->name));
        all.seconds = 0;
        all.hits.count = 0;
    }
    free(all.hits.items);
    return table;
}

static struct table *add_threads(const struct hotspots_report *hotspots)
{
    static const struct column COLUMNS[] = {{"rank", "Rank", UNIT_ID},
                                            {"thread", "Thread", UNIT_ID},
                                            {"self_s", "Time", UNIT_SECONDS},
                                            {"share", "Share", UNIT_FRACTION},
                                            {"hottest", "Hottest function", UNIT_TEXT},
                                            {0}};
    struct table *table = report_table(hotspots->report, "threads", "By thread", COLUMNS);

    EACH (thread, hotspots->stacks->threads)
        if (thread->hits.count > 0)
            TABLE_ADD(
                table, cell_id(location_of(hotspots, thread)->rank),
                cell_id(location_of(hotspots, thread)->thread), cell_number(thread->seconds),
                share(hotspots, thread->seconds),
                cell_text(flat_hottest(hotspots->stacks, hotspots->folds_inlined, thread)->name));
    return table;
}

void add_flat_tables(const struct hotspots_report *hotspots, bool has_other_view)
{
    static const struct {
        const char *by;
        struct table *(*add)(const struct hotspots_report *hotspots);
        size_t overview_rows;
    } TABLES[] = {{"function", add_functions, TEXT_ROWS},
                  {"line", add_lines, TEXT_ROWS},
                  {"module", add_modules, 5},
                  {"rank", add_ranks, 0},
                  {"thread", add_threads, 0}};
    const char *by = call_option(hotspots->call, "by");

    for (size_t i = 0; by != NULL && i < COUNT_OF(TABLES); i++)
        if (strcmp(by, TABLES[i].by) == 0)
            TABLES[i].add(hotspots)->text_rows = TABLES[i].overview_rows > 0 ? 2 * TEXT_ROWS : 0;
    for (size_t i = 0; i < COUNT_OF(TABLES); i++) {
        if (by != NULL && strcmp(by, TABLES[i].by) == 0)
            continue;

        struct table *table = TABLES[i].add(hotspots);

        table->text_rows = TABLES[i].overview_rows;
        table->not_in_text = has_other_view || by != NULL || table->text_rows == 0;
    }
}

void add_tree_tables(const struct hotspots_report *hotspots, bool is_bottom_up)
{
    static const struct column COLUMNS[] = {
        {"path", NULL, UNIT_PATH},       {"name", NULL, UNIT_TEXT},
        {"depth", NULL, UNIT_ID},        {"self_s", NULL, UNIT_SECONDS},
        {"total_s", NULL, UNIT_SECONDS}, {"inlined", NULL, UNIT_FLAG},
        {"share", NULL, UNIT_FRACTION},  {0}};
    const struct column text_columns[] = {{NULL, "Share", UNIT_FRACTION},
                                          {"total_s", is_bottom_up ? NULL : "Total", UNIT_SECONDS},
                                          {NULL, "Own", UNIT_SECONDS},
                                          {NULL, "Function", UNIT_TEXT},
                                          {0}};
    struct table *table = report_table(hotspots->report, "nodes", NULL, COLUMNS);
    struct table *text =
        report_table(hotspots->report, NULL,
                     is_bottom_up ? "Functions and, below each, its callers" : "Sampled call tree",
                     text_columns);
    branch_array branches = branches_of(hotspots->stacks, hotspots->folds_inlined, is_bottom_up);
    double min = call_number(hotspots->call, "min", 0);
    double text_min = call_number(hotspots->call, "min", TREE_MIN_PERCENT);
    json_t *path = json_array();
    size_t hidden = 0;

    table->not_in_text = true;
    EACH (branch, branches) {
        double percent = 100 * branch->total / hotspots->stacks->seconds;
        int indent = branch->depth < MAX_INDENT ? (int)branch->depth : MAX_INDENT;
        const char *name = branch->routine->name;

        hidden += percent < text_min;
        if (percent < min)
            continue;
        while (json_array_size(path) > branch->depth)
            json_array_remove(path, json_array_size(path) - 1);
        json_array_append_new(path, cell_text(name));
        TABLE_ADD(table, json_copy(path), cell_text(name), cell_id(branch->depth),
                  cell_number(branch->self), cell_number(branch->total),
                  json_boolean(branch->is_inlined), share(hotspots, branch->total));
        if (percent >= text_min)
            TABLE_ADD(text, share(hotspots, branch->total), cell_number(branch->total),
                      cell_number(branch->self),
                      cell_label(2 * indent, name, branch->is_inlined ? INLINED : ""));
    }
    report_set(hotspots->report, "left_out", cell_count(branches.count - table_row_count(table)));
    if (hidden > 0)
        report_paragraph(hotspots->report, "%s paths below %g%% are left out; --min 0 shows all.",
                         in_words(UNIT_COUNT, (double)hidden).text, text_min);
    json_decref(path);
    free(branches.items);
}
