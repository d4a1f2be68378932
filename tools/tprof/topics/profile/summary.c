/* tprof summary: the flat profile. */
#include "common/base/sort.h"
#include "tools/tprof/cli/command.h"
#include "tools/tprof/cli/notes.h"
#include "tools/tprof/output/cells.h"
#include "tools/tprof/output/rows.h"
#include "tools/tprof/topics/profile/distributed/distributed.h"
#include "tools/tprof/topics/profile/profile.h"
#include "tools/tprof/topics/profile/sampled/functions.h"

#include <math.h>
#include <string.h>

static const struct column COLUMNS[] = {{"name", NULL, UNIT_TEXT},
                                        {"exclusive_s", "Exclusive", UNIT_SECONDS},
                                        {"share", "Share", UNIT_FRACTION},
                                        {"inclusive_s", "Inclusive", UNIT_SECONDS},
                                        {"calls", "Calls", UNIT_COUNT},
                                        {"subrs", NULL, UNIT_COUNT},
                                        {"throttled", NULL, UNIT_FLAG},
                                        {"kind", NULL, UNIT_TEXT},
                                        {"file", NULL, UNIT_TEXT},
                                        {"line", NULL, UNIT_ID},
                                        {0}};

static const struct column RANK_COLUMNS[] = {{"min_s", "Min", UNIT_SECONDS},
                                             {"min_rank", "on rank", UNIT_ID},
                                             {"mean_s", "Mean", UNIT_SECONDS},
                                             {"max_s", "Max", UNIT_SECONDS},
                                             {"max_rank", "on rank", UNIT_ID}};

static void add_row(struct table *table, const struct trace *trace,
                    const struct profile_totals *totals, const struct function_total *total,
                    size_t counters)
{
    const struct function *function = &trace->functions.items[total->sum.function];
    const struct rank_times *ranks = &total->ranks;
    bool has_ranks = totals->ranks > 0;
    json_t *const fixed[] = {
        cell_text(function->name),
        cell_ticks(trace, (double)total->sum.exclusive),
        cell_number((double)total->sum.exclusive / (double)totals->exclusive),
        cell_ticks(trace, (double)total->sum.inclusive),
        cell_count(total->sum.calls),
        cell_count(total->sum.subrs),
        json_boolean(function->throttled),
        cell_text(function_kind(function)),
        cell_text(function->line > 0 ? function->file : NULL),
        cell_id(function->line > 0 ? function->line : NONE),
        cell_number(has_ranks ? trace_seconds(trace, (double)ranks->min) : NAN),
        cell_id(has_ranks ? ranks->min_rank : NONE),
        cell_ticks(trace, ranks->mean),
        cell_number(has_ranks ? trace_seconds(trace, (double)ranks->max) : NAN),
        cell_id(has_ranks ? ranks->max_rank : NONE)};
    ARRAY(json_t *) cells = {0};

    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        *ARRAY_ADD(cells) = fixed[i];
    for (size_t i = 0; i < counters; i++)
        *ARRAY_ADD(cells) = cell_number(total->counts[i]);
    /* A construct has a file and a line, but only its arguments tell a template from its kin. */
    *ARRAY_ADD(cells) = function->paradigm == OTF2_PARADIGM_OPENMP
                            ? cell_label(0, function->label, "")
                            : cell_text(function->label);
    table_add(table, cells.items, cells.count);
    free(cells.items);
}

static int by_calls(const void *left, const void *right)
{
    const struct function_total *a = left, *b = right;

    return COMPARE(b->sum.calls, a->sum.calls) ?: compare_by_inclusive(a, b);
}

static void add_threads(struct report *report, const struct trace *trace,
                        const struct profile *profile)
{
    static const struct column THREAD_COLUMNS[] = {{"name", "Function", UNIT_TEXT},
                                                   {"rank", "Rank", UNIT_ID},
                                                   {"thread", "Thread", UNIT_ID},
                                                   {"calls", "Calls", UNIT_COUNT},
                                                   {"exclusive_s", "Exclusive", UNIT_SECONDS},
                                                   {"inclusive_s", "Inclusive", UNIT_SECONDS},
                                                   {"thread_name", "Thread's name", UNIT_TEXT},
                                                   {0}};
    struct table *table = report_table(report, "threads", "By thread", THREAD_COLUMNS);

    table->name_last = true;
    EACH (thread, profile->threads)
        for (size_t i = 0; i < thread->count; i++) {
            const struct location *location = &trace->locations.items[thread->location];
            const struct profile_row *row = &thread->rows[i];

            TABLE_ADD(table, cell_text(trace->functions.items[row->function].name),
                      cell_id(location->rank), cell_id(location->thread), cell_count(row->calls),
                      cell_ticks(trace, (double)row->exclusive),
                      cell_ticks(trace, (double)row->inclusive), cell_text(location->name));
        }
}

/* Returns whether there are any. */
static bool add_sampled(struct report *report, struct trace *trace, const struct profile *profile,
                        const struct profile_totals *totals)
{
    const char *of_ranks = totals->ranks > 1 ? "Max" : NULL;
    const struct column columns[] = {{"name", NULL, UNIT_TEXT},
                                     {"self_s", "Own", UNIT_SECONDS},
                                     {"share", "Share", UNIT_FRACTION},
                                     {"kernel_s", "Kernel", UNIT_SECONDS},
                                     {"asleep_s", "Asleep", UNIT_SECONDS},
                                     {"starved_s", "Starved", UNIT_SECONDS},
                                     {"max_s", of_ranks, UNIT_SECONDS},
                                     {"max_rank", of_ranks ? "on rank" : NULL, UNIT_ID},
                                     {"file", NULL, UNIT_TEXT},
                                     {"line", NULL, UNIT_ID},
                                     {NULL, "Function", UNIT_TEXT},
                                     {0}};
    struct table *table = report_table(report, "sampled", SAMPLED_TITLE, columns);
    struct sampled_profile sampled = sampled_profile(trace, profile);
    double all = trace_seconds(trace, (double)totals->exclusive) + sampled.beside_calls;
    double unnamed = 0;

    table->text_rows = 20;
    EACH (total, sampled.totals) {
        const struct function *function = &trace->functions.items[total->sum.function];
        const double *states = total->sum.states;

        unnamed += strstr(function->name, "+0x") != NULL ? total->sum.seconds : 0;
        TABLE_ADD(table, cell_text(function->name), cell_number(total->sum.seconds),
                  cell_number(total->sum.seconds / all), cell_number(states[SAMPLES_IN_KERNEL]),
                  cell_number(states[SAMPLES_ASLEEP]), cell_number(states[SAMPLES_STARVED]),
                  cell_number(total->max), cell_id(total->max_rank),
                  cell_text(function->line > 0 ? function->file : NULL),
                  cell_id(function->line > 0 ? function->line : NONE),
                  cell_label(0, function->name, ""));
    }
    if (unnamed > 0.1 * all)
        report_note(report, "Some functions are named by their address, because their binary is "
                            "stripped. Install its debug package, and run again.");
    sampled_profile_free(&sampled);
    return table_row_count(table) > 0;
}

static int report_summary(const struct call *call, struct trace *trace, struct report *report)
{
    const struct profile *profile = distributed_profile(trace);
    const char *order = call_option(call, "sort") ?: "exclusive";
    struct profile_totals totals = profile_totals(profile, trace);
    struct table *table = report_table(
        report, "functions",
        totals.ranks > 1 ? "Time in each function on all threads; exclusive time of one rank"
                         : "Time in each function on all threads",
        COLUMNS);
    json_t *counters = json_array();

    table->text_rows = 40;
    table->if_empty = "No function was called in this view.";
    for (size_t i = 0; i < COUNT_OF(RANK_COLUMNS); i++) {
        struct column column = RANK_COLUMNS[i];

        column.title = totals.ranks > 1 ? column.title : NULL;
        table_add_column(table, column);
    }
    EACH (counter, profile->counters) {
        const char *name = trace->metrics.items[*counter].name;

        table_add_column(table, (struct column){name, name, UNIT_COUNT});
        json_array_append_new(counters, cell_text(name));
    }
    table_add_column(table, (struct column){NULL, "Function", UNIT_TEXT});
    report_set(report, "counters", counters);
    if (strcmp(order, "exclusive") != 0)
        SORT(totals, strcmp(order, "calls") == 0 ? by_calls : compare_by_inclusive);
    EACH (total, totals)
        add_row(table, trace, &totals, total, profile->counters.count);
    if (add_sampled(report, trace, profile, &totals))
        table->text_rows /= 2;
    if (call_option(call, "by-thread") != NULL)
        add_threads(report, trace, profile);
    report_other_processes(report, trace);
    report_samples_hint(report, trace);
    profile_totals_free(&totals);
    return STATUS_OK;
}

static const struct command summary = {
    .name = "summary",
    .summary = "where the time goes, function by function",
    .description =
        "Prints each function's calls and time, summed over all threads and ranks. Exclusive time "
        "leaves out the functions that it calls; inclusive time counts a recursion once.\n"
        "Min, Mean and Max are the exclusive time of one rank, with 0 for a rank that never calls "
        "the function. Recorded counters follow as further columns, also exclusive.\n"
        "Where the run was sampled, a second table divides the exclusive time of .application, "
        "phases and OpenMP constructs among the functions that ran there.\n"
        "Under mpirun, the threads of the result are shared out over the processes.",
    .options =
        (const struct command_option[]){
            {"sort", 0, "exclusive|inclusive|calls",
             "what orders the rows; the default is the first"},
            {"by-thread", 0, NULL, "add a table with a row for each thread and function"},
            {0}},
    .analysis = &profile_analysis,
    .report = report_summary,
    .is_distributed = true};
REGISTER_COMMAND(summary);
