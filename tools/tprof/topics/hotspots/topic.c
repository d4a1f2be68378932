/* What samples and counters add to the snapshot and the page. */
#include "tools/tprof/topics/topic.h"
#include "tools/tprof/output/cells.h"
#include "tools/tprof/topics/hotspots/blas.h"
#include "tools/tprof/topics/hotspots/elapsed.h"
#include "tools/tprof/topics/hotspots/flat.h"
#include "tools/tprof/topics/hotspots/hardware.h"
#include "tools/tprof/topics/profile/profile.h"

#include <string.h>

#define HOTTEST 5
/* One function's source counts as this many rows of a table in the page. */
#define ROWS_PER_SOURCE 1000

static void add_hottest(const struct snapshot *snapshot, const struct stacks *stacks)
{
    static const struct column COLUMNS[] = {{"name", NULL, UNIT_TEXT},
                                            {"self_s", "Own", UNIT_SECONDS},
                                            {"share", "Share", UNIT_FRACTION},
                                            {NULL, "Function", UNIT_TEXT},
                                            {0}};
    struct table *table = report_table(
        snapshot->report, "hotspots",
        "Hottest functions, by sampled processor time (tprof hotspots has more)", COLUMNS);
    hot_functions functions = flat_functions(stacks, false);

    for (size_t i = 0; i < functions.count && i < HOTTEST && functions.items[i].self > 0; i++)
        TABLE_ADD(table, cell_text(functions.items[i].routine->name),
                  cell_number(functions.items[i].self),
                  cell_number(functions.items[i].self / stacks->seconds),
                  cell_label(0, functions.items[i].routine->name, ""));
    free(functions.items);
}

static void add_libraries(const struct snapshot *snapshot, const struct stacks *stacks)
{
    static const struct column COLUMNS[] = {{"self_s", "Time", UNIT_SECONDS},
                                            {"share", "Share", UNIT_FRACTION},
                                            {"name", "Program or library", UNIT_TEXT},
                                            {"path", NULL, UNIT_TEXT},
                                            {0}};
    struct table *table =
        report_table(snapshot->report, "libraries", "Sampled processor time by library", COLUMNS);
    hot_modules modules = flat_modules(stacks, true);

    table->text_rows = HOTTEST;
    EACH (module, modules)
        TABLE_ADD(table, cell_number(module->self), cell_number(module->self / stacks->seconds),
                  cell_text(basename(module->path)), cell_text(module->path));
    free(modules.items);
}

static void add_tables(const struct snapshot *snapshot)
{
    const struct stacks *stacks = stacks_of(snapshot->trace, LIBRARIES_CLOSED);

    if (stacks == NULL)
        return;
    add_hottest(snapshot, stacks);
    add_libraries(snapshot, stacks);
}

/* The annotated source of the hottest functions. */
static json_t *make_sources(struct trace *trace, size_t rows)
{
    struct words count = in_words(UNIT_ID, (double)rows / ROWS_PER_SOURCE);
    json_t *report =
        command_json("hotspots", trace, (const char *[]){"source-top", count.text, NULL});
    json_t *sources = json_incref(json_object_get(report, "sources")) ?: json_array();

    json_decref(report);
    return sources;
}

static void advise(struct adviser *adviser)
{
    advise_on_lost_time(adviser);
    advise_on_blas(adviser);
}

const struct topic hotspots_topic = {
    .analysis = &profile_analysis,
    .snapshot = {[SNAPSHOT_SPLIT] = snapshot_time_split,
                 [SNAPSHOT_PROCESSORS] = snapshot_hardware,
                 [SNAPSHOT_TABLES] = add_tables},
    .advise = advise,
    .page_reports = {{"hotspots", "functions", {{"tree", "top-down"}, {"min", "0.002"}}}},
    .page_data = {"sources", make_sources, .quotes_source = true},
};
