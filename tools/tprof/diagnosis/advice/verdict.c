#include "tools/tprof/diagnosis/advice/verdict.h"

#include "common/base/sort.h"
#include "tools/tprof/diagnosis/advice/advice.h"
#include "tools/tprof/diagnosis/advice/examined.h"
#include "tools/tprof/diagnosis/hang/hang.h"
#include "tools/tprof/output/cells.h"
#include "tools/tprof/output/terminal.h"

#include <math.h>

/* The POP model calls an efficiency acceptable from this value on. */
#define ACCEPTABLE 0.8

static void add_advice(const struct snapshot *snapshot, const struct adviser *adviser,
                       const char *result, const char *title)
{
    static const struct column COLUMNS[] = {
        {"kind", NULL, UNIT_TEXT},     {"gain_s", NULL, UNIT_SECONDS}, {"text", NULL, UNIT_TEXT},
        {"function", NULL, UNIT_TEXT}, {"site", NULL, UNIT_TEXT},      {"rank", NULL, UNIT_ID},
        {"command", NULL, UNIT_TEXT},  {"call", NULL, UNIT_TEXT},      {0}};
    const struct trace *trace = snapshot->trace;

    report_heading(snapshot->report, title);

    struct table *table = report_table(snapshot->report, "advice", title, COLUMNS);

    table->not_in_text = true;
    EACH (advice, adviser->list) {
        TABLE_ADD(table, cell_text(advice->kind), cell_number(advice->gain),
                  cell_text(advice->text), cell_function(trace, advice->function),
                  cell_text(trace_site_text(trace, advice->site)), cell_id(advice->rank),
                  cell_format("tprof %s", advice->command), cell_text(advice->call));
        report_paragraph(snapshot->report, "  %td. %s", advice - adviser->list.items + 1,
                         advice->text);
        if (isnan(advice->gain))
            report_paragraph(snapshot->report, "     More: tprof %s %s", advice->command, result);
        else
            report_paragraph(snapshot->report,
                             "     Could gain %s, %s of elapsed. More: tprof %s %s",
                             in_words(UNIT_SECONDS, advice->gain).text,
                             in_words(UNIT_FRACTION, advice->gain / snapshot->elapsed).text,
                             advice->command, result);
    }
}

static void add_unexamined(const struct snapshot *snapshot, const struct examination *examination,
                           bool is_in_text)
{
    static const struct column COLUMNS[] = {
        {"what", NULL, UNIT_TEXT}, {"why", NULL, UNIT_TEXT}, {0}};
    struct table *table = report_table(snapshot->report, "not_examined", NULL, COLUMNS);

    table->not_in_text = true;
    if (is_in_text)
        report_paragraph(snapshot->report, "  Not examined:");
    EACH (subject, examination->missed) {
        TABLE_ADD(table, cell_text(subject->what), cell_text(subject->why));
        if (is_in_text)
            report_paragraph(snapshot->report, "    - %s: %s", subject->what, subject->why);
    }
}

static char *verdict_of(const struct examination *examination, bool is_inefficient)
{
    if (examination->seen == NULL)
        return xstrdup("Too little was recorded to judge this run.");
    return xasprintf("%s: nothing stands out in %s.",
                     !examination->is_whole ? "This run cannot be judged as a whole"
                     : is_inefficient
                         ? "The efficiency is low, but no single fault would repay mending"
                         : "This run looks healthy, as far as it was measured",
                     examination->seen);
}

void snapshot_verdict(const struct snapshot *snapshot, const struct overview *overview,
                      const struct hang *hang)
{
    struct adviser adviser = {.trace = snapshot->trace,
                              .ranks = overview->ranks,
                              .workers = overview->workers,
                              .elapsed = overview->elapsed,
                              .window = overview->window};
    struct examination examination = examine(snapshot->trace, overview, hang);
    char *result = shell_word(snapshot->trace->path);

    find_advice(&adviser, overview, hang);

    bool has_advice = adviser.list.count > 0;
    bool is_inefficient = overview->whole.parallel < ACCEPTABLE;
    char *verdict = has_advice ? NULL : verdict_of(&examination, is_inefficient);

    add_advice(snapshot, &adviser, result,
               overview->waits->is_estimated && snapshot->trace->has_mpi
                   ? "Advice, from estimated waits"
                   : "Advice");
    report_set(snapshot->report, "acceptable_efficiency", cell_number(ACCEPTABLE));
    report_fact(snapshot->report, "healthy", NULL, UNIT_FLAG,
                has_advice || examination.is_whole ? json_boolean(!has_advice && !is_inefficient)
                                                   : json_null(),
                NULL);
    report_fact(snapshot->report, "verdict", NULL, UNIT_TEXT, cell_text(verdict), NULL);
    if (!has_advice)
        report_paragraph(snapshot->report, "  %s tprof summary %s shows where the time goes.",
                         verdict, result);
    add_unexamined(snapshot, &examination, !has_advice);
    free(verdict);
    free(result);
    examination_free(&examination);
    advice_free(&adviser);
}
