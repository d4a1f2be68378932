/* tprof hotspots: where the samples fell. */
#include "common/base/sort.h"
#include "tools/tprof/cli/notes.h"
#include "tools/tprof/topics/hotspots/source.h"
#include "tools/tprof/topics/hotspots/tables.h"

#include <math.h>
#include <string.h>

/* With fewer samples than this, a share of one half is uncertain by more than five points. */
#define FEW_SAMPLES 400

/* The names must be equal up to a namesake's file and C++'s parameters, which an inlined function
 * may lack. With `is_loose`, `name` may be any part. */
static bool has_name(const struct routine *routine, const char *name, bool is_loose)
{
    size_t length = strlen(name);

    if (is_loose)
        return strcasestr(routine->name, name) != NULL;
    return strcmp(routine->name, name) == 0 ||
           (strncmp(routine->bare_name, name, length) == 0 &&
            (routine->bare_name[length] == '\0' || routine->bare_name[length] == '('));
}

static int annotate_named(const struct hotspots_report *hotspots, const struct annotator *annotator,
                          const char *name)
{
    bool is_found = false;

    for (int is_loose = 0; is_loose <= 1 && !is_found; is_loose++)
        EACH (function, hotspots->functions) {
            if (!has_name(function->routine, name, is_loose))
                continue;
            is_found = true;
            if (!annotate(annotator, function->routine))
                report_note(hotspots->report, "%s has no line numbers.", function->routine->name);
        }
    if (!is_found)
        return fail(STATUS_WRONG_CALL,
                    "no sampled function is called \"%s\" and used a processor; tprof hotspots "
                    "--top 0 lists those",
                    name);
    return STATUS_OK;
}

static int add_sources(const struct hotspots_report *hotspots)
{
    struct annotator annotator = {.stacks = hotspots->stacks,
                                  .folds_inlined = hotspots->folds_inlined,
                                  .folder = call_option(hotspots->call, "source-dir"),
                                  .report = hotspots->report};
    const char *name = call_option(hotspots->call, "source");
    double wanted = call_number(hotspots->call, "source-top", 0);

    annotator_begin(&annotator);
    if (name != NULL)
        return annotate_named(hotspots, &annotator, name);
    EACH (function, hotspots->functions)
        if (wanted > 0 && function->self > 0)
            wanted -= annotate(&annotator, function->routine);
    return STATUS_OK;
}

/* The processor time of the selected processes. It is NAN if the view or a pause leaves some of it
 * out of the samples. */
static double processor_seconds(const struct trace *trace)
{
    double seconds = 0;

    if (view_limits_time(&trace->view))
        return NAN;
    EACH (process, trace->processes)
        if (process->selected)
            seconds += property_number(&process->properties, PROPERTY_PAUSED_SECONDS) > 0
                           ? NAN
                           : property_number(&process->properties, PROPERTY_CPU_SECONDS);
    return seconds;
}

static void explain_absence(const struct hotspots_report *hotspots)
{
    bool was_asked_for = false;

    EACH (process, hotspots->trace->processes)
        was_asked_for |= property_text(&process->properties, PROPERTY_SAMPLE_RATE) != NULL;
    report_note(hotspots->report, was_asked_for
                                      ? "No sample fell in this view."
                                      : "This run was not sampled: tracerun samples a program, "
                                        "unless a note says why not or -c -samples is given.");
}

static void add_facts(const struct hotspots_report *hotspots)
{
    const struct stacks *stacks = hotspots->stacks;
    struct report *report = hotspots->report;
    double processor = processor_seconds(hotspots->trace);
    double unsampled = processor - stacks->seconds - stacks->tracer_seconds;
    bool has_any = stacks->samples > 0;
    const char *clock = NULL;

    /* If threads used different clocks, name the coarser one, which is not that of perf events. */
    EACH (sampler, stacks->trace->samplers)
        clock = clock == NULL || strstr(clock, "perf") != NULL ? sampler->name : clock;
    report_fact(report, "samples", "Samples", UNIT_COUNT, cell_count(stacks->samples), NULL);
    report_fact(report, "interval_s", "Interval", UNIT_SECONDS, cell_number(stacks->interval),
                clock);
    report_set(report, "clock", cell_text(clock));
    report_fact(report, "sampled_s", "Sampled time", UNIT_SECONDS,
                cell_number(clock != NULL ? stacks->seconds : NAN), "of all threads together");
    report_fact(report, "tracer_s", "In tprof itself", UNIT_SECONDS,
                cell_number(clock != NULL ? stacks->tracer_seconds : NAN), "not counted below");
    report_fact(report, "cpu_s", "Processor time", UNIT_SECONDS, cell_number(processor), NULL);
    if (!has_any)
        explain_absence(hotspots);
    if (has_any && stacks->samples < FEW_SAMPLES)
        report_note(report, "There are few samples, so the shares are rough: run longer, or raise "
                            "--sample-rate.");
    if (has_any && unsampled > 0.1 * processor + 0.05)
        report_note(
            report,
            "%s of processor time is in no sample, such as that of the MPI library's own threads.",
            in_words(UNIT_SECONDS, unsampled).text);
}

static int by_total(const void *left, const void *right)
{
    const struct hot_function *a = left, *b = right;

    return compare_seconds(b->total, a->total) ?: COMPARE(a->routine, b->routine);
}

static int report_hotspots(const struct call *call, struct trace *trace, struct report *report)
{
    const struct stacks none = {.trace = trace, .interval = NAN};
    enum library_view view =
        call_option(call, "open-libraries") != NULL ? LIBRARIES_OPEN : LIBRARIES_CLOSED;
    struct hotspots_report hotspots = {call,
                                       trace,
                                       report,
                                       stacks_of(trace, view) ?: &none,
                                       call_option(call, "no-inline") != NULL,
                                       {0},
                                       trace_find_attribute(trace, ATTRIBUTE_PERIODS) != NONE};
    const char *tree = call_option(call, "tree");
    bool has_source = call_option(call, "source") || call_option(call, "source-top");
    int status = STATUS_OK;

    hotspots.functions = flat_functions(hotspots.stacks, hotspots.folds_inlined);
    add_facts(&hotspots);
    if (tree != NULL)
        add_tree_tables(&hotspots, strcmp(tree, "bottom-up") == 0);
    if (has_source)
        status = add_sources(&hotspots);
    if (strcmp(call_option(call, "sort") ?: "own", "total") == 0)
        SORT(hotspots.functions, by_total);
    add_flat_tables(&hotspots, tree != NULL || has_source);
    report_recorder_notes(report, trace);
    report_gaps(report, hotspots.stacks->trace);
    free(hotspots.functions.items);
    return status;
}

static const struct command command = {
    .name = "hotspots",
    .summary = "which functions and source lines are hot, from samples",
    .description =
        "Prints where the samples of `tracerun` fell, summed over all threads and "
        "ranks. Own time is processor time in the function or line itself; total time includes "
        "what it calls, and counts a recursion once.\n"
        "A library's insides count as the function by which the program entered it. An inlined "
        "function has a row of its own. Lines need a program built with -g. A function "
        "without a symbol is named by its module and the address at which it starts.",
    .options =
        (const struct command_option[]){
            {"by", 0, "function|line|module|rank|thread", "show this table alone"},
            {"sort", 0, "own|total", "what orders the functions; the default is the first"},
            {"tree", 0, "top-down|bottom-up", "show the call tree, from callers or from callees"},
            {"min", 0, "PERCENT",
             "leave paths with less of the time out of the tree; the default is 0.5 in text"},
            {"source", 0, "FUNCTION",
             "show the source of this function; a part of its name will do"},
            {"source-top", 0, "N", "show the source of the N hottest functions"},
            {"source-dir", 0, "FOLDER", "look for source files here first"},
            {"open-libraries", 0, NULL, "show the functions inside libraries such as MPI and BLAS"},
            {"no-inline", 0, NULL, "count inlined functions as part of their callers"},
            {0}},
    .report = report_hotspots};
REGISTER_COMMAND(command);
