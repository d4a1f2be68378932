/* tprof hotspots: where the samples fell. */
#include "tools/tprof/cli/command.h"
#include "tools/tprof/hotspots/branches.h"
#include "tools/tprof/hotspots/flat.h"
#include "tools/tprof/hotspots/source.h"
#include "tools/tprof/sort.h"

#include <math.h>
#include <string.h>

#define TEXT_ROWS 20
#define TREE_MIN_PERCENT 0.5
#define MAX_INDENT 40
/* With fewer samples than this, a share of one half is uncertain by more than five points. */
#define FEW_SAMPLES 400

struct showing {
    const struct call *call;
    struct trace *trace;
    struct report *report;
    const struct stacks *stacks;
    bool folds_inlined;
    hot_functions functions;
};

static json_t *share(const struct showing *showing, double seconds)
{
    return cell_number(seconds / showing->stacks->seconds);
}

static const char *inline_mark(bool is_inlined)
{
    return is_inlined ? " [inlined]" : "";
}

static struct table *add_functions(const struct showing *showing)
{
    static const struct column COLUMNS[] = {
        {"name", NULL, UNIT_TEXT},         {"self_s", "Own", UNIT_SECONDS},
        {"share", "Share", UNIT_FRACTION}, {"total_s", "Total", UNIT_SECONDS},
        {"module", "Module", UNIT_TEXT},   {"file", NULL, UNIT_TEXT},
        {"line", NULL, UNIT_ID},           {"inlined", NULL, UNIT_FLAG},
        {NULL, "Function", UNIT_TEXT},     {0}};
    struct table *table = report_table(showing->report, "functions", "Hot functions", COLUMNS);

    EACH (function, showing->functions) {
        const struct routine *routine = function->routine;

        TABLE_ADD(table, cell_text(routine->name), cell_number(function->self),
                  share(showing, function->self), cell_number(function->total),
                  cell_text(basename(routine->module)),
                  cell_text(routine->line > 0 ? routine->file : NULL),
                  cell_id(routine->line > 0 ? routine->line : NONE),
                  json_boolean(function->is_inlined),
                  cell_format("%s%s", routine->name, inline_mark(function->is_inlined)));
    }
    return table;
}

static struct table *add_lines(const struct showing *showing)
{
    static const struct column COLUMNS[] = {{"file", NULL, UNIT_TEXT},
                                            {"line", NULL, UNIT_ID},
                                            {"self_s", "Own", UNIT_SECONDS},
                                            {"share", "Share", UNIT_FRACTION},
                                            {NULL, "Line", UNIT_TEXT},
                                            {"function", "Function", UNIT_TEXT},
                                            {0}};
    struct table *table = report_table(showing->report, "lines", "Hot lines", COLUMNS);
    hot_lines lines = flat_lines(showing->stacks, showing->folds_inlined, NULL);
    double seconds = 0;

    EACH (line, lines) {
        TABLE_ADD(table, cell_text(line->site->file), cell_id(line->site->line),
                  cell_number(line->self), share(showing, line->self),
                  cell_format("%s:%u", basename(line->site->file), line->site->line),
                  cell_text(line->routine->name));
        seconds += line->self;
    }
    if (seconds < 0.9 * showing->stacks->seconds)
        report_note(showing->report,
                    "%s of the time is in code without line numbers: compile it with -g, or "
                    "install its debug package, and run again.",
                    in_words(UNIT_FRACTION, 1 - seconds / showing->stacks->seconds).text);
    free(lines.items);
    return table;
}

static struct table *add_modules(const struct showing *showing)
{
    static const struct column COLUMNS[] = {{"name", NULL, UNIT_TEXT},
                                            {"self_s", "Own", UNIT_SECONDS},
                                            {"share", "Share", UNIT_FRACTION},
                                            {"path", "Module", UNIT_TEXT},
                                            {0}};
    struct table *table = report_table(showing->report, "modules", "By module", COLUMNS);
    hot_modules modules = flat_modules(showing->stacks);

    EACH (module, modules)
        TABLE_ADD(table, cell_text(basename(module->path)), cell_number(module->self),
                  share(showing, module->self), cell_text(module->path));
    free(modules.items);
    return table;
}

static const struct location *location_of(const struct showing *showing,
                                          const struct sampled_thread *thread)
{
    return &showing->stacks->trace->locations.items[thread->location];
}

static struct table *add_ranks(const struct showing *showing)
{
    static const struct column COLUMNS[] = {{"rank", "Rank", UNIT_ID},
                                            {"self_s", "Time", UNIT_SECONDS},
                                            {"share", "Share", UNIT_FRACTION},
                                            {"hottest", "Hottest function", UNIT_TEXT},
                                            {0}};
    struct table *table = report_table(showing->report, "ranks", "By rank", COLUMNS);
    const struct stacks *stacks = showing->stacks;
    struct sampled_thread all = {0};

    EACH (thread, stacks->threads) {
        uint32_t rank = location_of(showing, thread)->rank;

        all.seconds += thread->seconds;
        EACH (hit, thread->hits)
            *ARRAY_ADD(all.hits) = *hit;
        if (thread + 1 < stacks->threads.items + stacks->threads.count &&
            location_of(showing, thread + 1)->rank == rank)
            continue;
        TABLE_ADD(table, cell_id(rank), cell_number(all.seconds), share(showing, all.seconds),
                  cell_text(flat_hottest(stacks, showing->folds_inlined, &all)->name));
        all.seconds = 0;
        all.hits.count = 0;
    }
    free(all.hits.items);
    return table;
}

static struct table *add_threads(const struct showing *showing)
{
    static const struct column COLUMNS[] = {{"rank", "Rank", UNIT_ID},
                                            {"thread", "Thread", UNIT_ID},
                                            {"self_s", "Time", UNIT_SECONDS},
                                            {"share", "Share", UNIT_FRACTION},
                                            {"hottest", "Hottest function", UNIT_TEXT},
                                            {0}};
    struct table *table = report_table(showing->report, "threads", "By thread", COLUMNS);

    EACH (thread, showing->stacks->threads)
        TABLE_ADD(table, cell_id(location_of(showing, thread)->rank),
                  cell_id(location_of(showing, thread)->thread), cell_number(thread->seconds),
                  share(showing, thread->seconds),
                  cell_text(flat_hottest(showing->stacks, showing->folds_inlined, thread)->name));
    return table;
}

/* Text shows the one that --by names, or else the first three unless something else was asked for.
 * What it shows comes first, which makes it CSV's table too. */
static void add_flat_tables(const struct showing *showing, bool has_other_view)
{
    static const struct {
        const char *by;
        struct table *(*add)(const struct showing *showing);
        size_t overview_rows;
    } TABLES[] = {{"function", add_functions, TEXT_ROWS},
                  {"line", add_lines, TEXT_ROWS},
                  {"module", add_modules, 5},
                  {"rank", add_ranks, 0},
                  {"thread", add_threads, 0}};
    const char *by = call_option(showing->call, "by");

    for (size_t i = 0; by != NULL && i < COUNT_OF(TABLES); i++)
        if (strcmp(by, TABLES[i].by) == 0)
            TABLES[i].add(showing)->text_rows = TABLES[i].overview_rows > 0 ? 2 * TEXT_ROWS : 0;
    for (size_t i = 0; i < COUNT_OF(TABLES); i++) {
        if (by != NULL && strcmp(by, TABLES[i].by) == 0)
            continue;

        struct table *table = TABLES[i].add(showing);

        table->text_rows = TABLES[i].overview_rows;
        table->not_in_text = has_other_view || by != NULL || table->text_rows == 0;
    }
}

static void add_tree(const struct showing *showing, bool is_bottom_up)
{
    static const struct column COLUMNS[] = {{"path", NULL, UNIT_PATH},
                                            {"name", NULL, UNIT_TEXT},
                                            {"depth", NULL, UNIT_ID},
                                            {"self_s", NULL, UNIT_SECONDS},
                                            {"total_s", NULL, UNIT_SECONDS},
                                            {"inlined", NULL, UNIT_FLAG},
                                            {0}};
    const struct column text_columns[] = {{NULL, "Share", UNIT_FRACTION},
                                          {"total_s", is_bottom_up ? NULL : "Total", UNIT_SECONDS},
                                          {NULL, "Own", UNIT_SECONDS},
                                          {NULL, "Function", UNIT_TEXT},
                                          {0}};
    struct table *table = report_table(showing->report, "nodes", NULL, COLUMNS);
    struct table *text =
        report_table(showing->report, NULL,
                     is_bottom_up ? "Functions and, below each, its callers" : "Sampled call tree",
                     text_columns);
    branch_array branches = branches_of(showing->stacks, showing->folds_inlined, is_bottom_up);
    double min = call_number(showing->call, "min", 0);
    double text_min = call_number(showing->call, "min", TREE_MIN_PERCENT);
    json_t *path = json_array();
    size_t hidden = 0;

    table->not_in_text = true;
    EACH (branch, branches) {
        double percent = 100 * branch->total / showing->stacks->seconds;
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
                  json_boolean(branch->is_inlined));
        if (percent >= text_min)
            TABLE_ADD(
                text, share(showing, branch->total), cell_number(branch->total),
                cell_number(branch->self),
                cell_format("%*s%s%s", 2 * indent, "", name, inline_mark(branch->is_inlined)));
    }
    if (hidden > 0)
        report_paragraph(showing->report, "%s paths below %g%% are left out; --min 0 shows all.",
                         in_words(UNIT_COUNT, (double)hidden).text, text_min);
    json_decref(path);
    free(branches.items);
}

/* From 0 to 2, ever more loosely: exactly, without the arguments of C++, or anywhere in it. */
static bool has_name(const struct routine *routine, const char *name, int looseness)
{
    size_t length = strlen(name);

    if (looseness == 2)
        return strcasestr(routine->name, name) != NULL;
    return strncmp(routine->name, name, length) == 0 &&
           routine->name[length] == (looseness == 0 ? '\0' : '(');
}

static int annotate_named(const struct showing *showing, const struct annotator *annotator,
                          const char *name)
{
    bool is_found = false;

    for (int looseness = 0; looseness <= 2 && !is_found; looseness++)
        EACH (function, showing->functions) {
            if (!has_name(function->routine, name, looseness))
                continue;
            is_found = true;
            if (!annotate(annotator, function->routine))
                report_note(showing->report, "%s has no line numbers.", function->routine->name);
        }
    if (!is_found)
        return fail(STATUS_WRONG_CALL,
                    "no sampled function is called \"%s\"; tprof hotspots --top 0 lists them",
                    name);
    return STATUS_OK;
}

static int add_sources(const struct showing *showing)
{
    struct annotator annotator = {.stacks = showing->stacks,
                                  .folds_inlined = showing->folds_inlined,
                                  .folder = call_option(showing->call, "source-dir"),
                                  .report = showing->report};
    const char *name = call_option(showing->call, "source");
    double wanted = call_number(showing->call, "source-top", 0);

    annotator_begin(&annotator);
    if (name != NULL)
        return annotate_named(showing, &annotator, name);
    EACH (function, showing->functions)
        if (wanted > 0 && function->self > 0)
            wanted -= annotate(&annotator, function->routine);
    return STATUS_OK;
}

/* NAN unless the samples are meant to cover all of it. */
static double processor_seconds(const struct trace *trace)
{
    double seconds = 0;

    if (trace->view.from != 0 || trace->view.to != 0 || trace->view.phase != NULL)
        return NAN;
    EACH (process, trace->processes)
        if (process->selected)
            seconds += property_number(&process->properties, "TPROF::PAUSED_SECONDS") > 0
                           ? NAN
                           : property_number(&process->properties, "TPROF::CPU_SECONDS");
    return seconds;
}

static void explain_absence(const struct showing *showing)
{
    bool was_asked_for = false;

    EACH (process, showing->trace->processes)
        was_asked_for |= property_text(&process->properties, "TPROF::SAMPLE_RATE") != NULL;
    report_note(showing->report,
                was_asked_for ? "No sample fell in this view: the program computed too little."
                              : "This run was not sampled: start it with tracerun -c samples.");
}

static void add_facts(const struct showing *showing)
{
    const struct stacks *stacks = showing->stacks;
    struct report *report = showing->report;
    double processor = processor_seconds(showing->trace);
    bool has_any = stacks->samples > 0;
    const char *clock = NULL;

    /* The coarser one, if threads differ. */
    EACH (sampler, stacks->trace->samplers)
        clock = clock == NULL || strstr(clock, "perf") != NULL ? sampler->name : clock;
    report_fact(report, "samples", "Samples", UNIT_COUNT, cell_count(stacks->samples), NULL);
    report_fact(report, "interval_s", "Interval", UNIT_SECONDS, cell_number(stacks->interval),
                clock);
    report_set(report, "clock", cell_text(clock));
    report_fact(report, "sampled_s", "Sampled time", UNIT_SECONDS,
                cell_number(clock != NULL ? stacks->seconds : NAN), "of all threads together");
    report_fact(report, "cpu_s", "Processor time", UNIT_SECONDS, cell_number(processor), NULL);
    if (!has_any)
        explain_absence(showing);
    if (has_any && stacks->samples < FEW_SAMPLES)
        report_note(report, "There are few samples, so the shares are rough: run longer, or raise "
                            "--sample-rate.");
    if (has_any && stacks->seconds < 0.9 * processor - 0.05)
        report_note(report,
                    "%s of processor time is in no sample. The kernel's work and the MPI "
                    "library's own threads are not sampled.",
                    in_words(UNIT_SECONDS, processor - stacks->seconds).text);
}

static int report_hotspots(const struct call *call, struct trace *trace, struct report *report)
{
    const struct stacks none = {.trace = trace, .interval = NAN};
    struct showing showing = {
        call, trace, report, stacks_of(trace) ?: &none, call_option(call, "no-inline") != NULL,
        {0}};
    const char *tree = call_option(call, "tree");
    bool has_source = call_option(call, "source") || call_option(call, "source-top");
    int status = STATUS_OK;

    showing.functions = flat_functions(showing.stacks, showing.folds_inlined);
    add_facts(&showing);
    if (tree != NULL)
        add_tree(&showing, strcmp(tree, "bottom-up") == 0);
    if (has_source)
        status = add_sources(&showing);
    add_flat_tables(&showing, tree != NULL || has_source);
    report_recorder_notes(report, trace);
    if (showing.stacks->trace != trace)
        report_gaps(report, showing.stacks->trace);
    free(showing.functions.items);
    return status;
}

static const struct command hotspots = {
    .name = "hotspots",
    .summary = "which functions and source lines are hot, from samples",
    .description =
        "Prints where the samples of `tracerun -c samples` fell, summed over all threads and "
        "ranks. Own time is processor time in the function or line itself; total time includes "
        "what it calls, and counts a recursion once.\n"
        "An inlined function has a row of its own. Lines need a program built with -g. A function "
        "without a symbol is named by its module and the address at which it starts.",
    .options =
        (const struct command_option[]){
            {"by", 0, "function|line|module|rank|thread", "show this table alone"},
            {"tree", 0, "top-down|bottom-up", "show the call tree, from callers or from callees"},
            {"min", 0, "PERCENT",
             "leave paths with less of the time out of the tree; the default is 0.5 in text"},
            {"source", 0, "FUNCTION",
             "show the source of this function; a part of its name will do"},
            {"source-top", 0, "N", "show the source of the N hottest functions"},
            {"source-dir", 0, "FOLDER", "look for source files here first"},
            {"no-inline", 0, NULL, "count inlined functions as part of their callers"},
            {0}},
    .report = report_hotspots};
REGISTER_COMMAND(hotspots);
