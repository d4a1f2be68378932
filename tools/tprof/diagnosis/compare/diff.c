#include "tools/tprof/diagnosis/compare/diff.h"

#include "common/base/sort.h"
#include "tools/tprof/cli/notes.h"
#include "tools/tprof/diagnosis/overview.h"
#include "tools/tprof/output/cells.h"
#include "tools/tprof/reader/gaps.h"
#include "tools/tprof/reader/summed.h"
#include "tools/tprof/topics/io/analysis.h"
#include "tools/tprof/topics/io/ranks.h"
#include "tools/tprof/topics/memory/peaks.h"
#include "tools/tprof/topics/profile/profile.h"
#include "tools/tprof/topics/profile/sampled/functions.h"

#include <math.h>
#include <string.h>

/* What --fail-above ends with, so that a script can tell it from a bad result. */
#define STATUS_SLOWER 3

enum {
    BEFORE,
    AFTER,
    SIDES
};

static const struct column TIME_COLUMNS[] = {{"name", NULL, UNIT_TEXT},
                                             {"before_s", "Before", UNIT_SECONDS},
                                             {"after_s", "After", UNIT_SECONDS},
                                             {"change_s", "Change", UNIT_CHANGE},
                                             {"ratio", "Ratio", UNIT_NUMBER},
                                             {"before_max_s", "Slowest before", UNIT_SECONDS},
                                             {"after_max_s", "Slowest after", UNIT_SECONDS},
                                             {0}};

/* Sampled functions have none of these. */
static const struct column CALL_COLUMNS[] = {{"before_calls", NULL, UNIT_COUNT},
                                             {"after_calls", NULL, UNIT_COUNT},
                                             {"throttled", NULL, UNIT_FLAG}};

struct change {
    const struct function *function;
    double mean[SIDES], max[SIDES];
    uint64_t calls[SIDES];
};

struct changes {
    struct intern names;
    ARRAY(struct change) all;
};

static struct change *change_of(struct changes *changes, const struct function *function)
{
    uint32_t index = intern_text(&changes->names, function->name);
    struct change *change =
        index < changes->all.count ? &changes->all.items[index] : ARRAY_ADD(changes->all);

    if (change->function == NULL || function->throttled)
        change->function = function;
    return change;
}

static void add_side(struct changes *changes, struct trace *trace, int side)
{
    struct profile_totals totals = profile_totals(trace_result(trace, &profile_analysis), trace);

    EACH (total, totals) {
        struct change *change = change_of(changes, &trace->functions.items[total->sum.function]);

        change->mean[side] =
            trace_seconds(trace, (double)total->sum.exclusive) / fmax(totals.ranks, 1);
        change->max[side] = trace_seconds(trace, (double)total->ranks.max);
        change->calls[side] = total->sum.calls;
    }
    profile_totals_free(&totals);
}

static int by_change(const void *left, const void *right)
{
    const struct change *a = left, *b = right;

    return COMPARE(fabs(b->mean[AFTER] - b->mean[BEFORE]), fabs(a->mean[AFTER] - a->mean[BEFORE]))
               ?: strcmp(a->function->name, b->function->name);
}

static void add_sampled_side(struct changes *changes, struct trace *trace, int side)
{
    struct sampled_profile sampled = sampled_profile(trace, trace_result(trace, &profile_analysis));

    EACH (total, sampled.totals) {
        struct change *change = change_of(changes, &trace->functions.items[total->sum.function]);

        change->mean[side] = total->sum.seconds / fmax(trace_selected_ranks(trace), 1);
        change->max[side] = total->max;
    }
    sampled_profile_free(&sampled);
}

static void add_change(struct table *table, const struct change *change, bool is_sampled)
{
    const double *mean = change->mean;
    json_t *const times[] = {cell_text(change->function->name),
                             cell_number(mean[BEFORE]),
                             cell_number(mean[AFTER]),
                             cell_number(mean[AFTER] - mean[BEFORE]),
                             cell_number(mean[AFTER] / mean[BEFORE]),
                             cell_number(change->max[BEFORE]),
                             cell_number(change->max[AFTER])};
    json_t *cells[COUNT_OF(times) + COUNT_OF(CALL_COLUMNS) + 1];
    json_t **next = mempcpy(cells, times, sizeof times);

    if (!is_sampled) {
        *next++ = cell_count(change->calls[BEFORE]);
        *next++ = cell_count(change->calls[AFTER]);
        *next++ = json_boolean(change->function->throttled);
    }
    *next++ =
        is_sampled ? cell_label(0, change->function->name, "") : cell_text(change->function->label);
    table_add(table, cells, (size_t)(next - cells));
}

/* Frees the changes. */
static void add_changes(struct table *table, struct changes *changes, bool is_sampled)
{
    for (size_t i = 0; !is_sampled && i < COUNT_OF(CALL_COLUMNS); i++)
        table_add_column(table, CALL_COLUMNS[i]);
    table_add_column(table, (struct column){NULL, "Function", UNIT_TEXT});
    table->text_rows = 20;
    SORT(changes->all, by_change);
    EACH (change, changes->all)
        add_change(table, change, is_sampled);
    intern_free(&changes->names);
    free(changes->all.items);
}

static void add_functions(struct report *report, struct trace *before, struct trace *after)
{
    const char *title = "Exclusive time of the mean and the slowest rank";
    struct changes changes = {0};

    add_side(&changes, before, BEFORE);
    add_side(&changes, after, AFTER);
    add_changes(report_table(report, "functions", title, TIME_COLUMNS), &changes, false);
}

static bool has_all_samples(struct trace *trace)
{
    return stacks_with_calls(trace) != NULL && unsampled_rank(trace) == NULL;
}

static void add_sampled(struct report *report, struct trace *before, struct trace *after)
{
    bool has_before = has_all_samples(before), has_after = has_all_samples(after);
    struct changes changes = {0};

    if (has_before && has_after) {
        add_sampled_side(&changes, before, BEFORE);
        add_sampled_side(&changes, after, AFTER);
    } else if (has_before || has_after) {
        report_note(report,
                    "Only %s has samples of all its ranks, so no sampled functions are compared.",
                    has_before ? before->path : after->path);
    }
    add_changes(report_table(report, "sampled", SAMPLED_TITLE, TIME_COLUMNS), &changes, true);
}

static void add_figure(struct report *report, const char *key, const char *title, enum unit unit,
                       double before, double after)
{
    char *before_key = xasprintf("before.%s", key), *after_key = xasprintf("after.%s", key);
    char *remark =
        before > 0 && isfinite(after) && unit != UNIT_FRACTION && before != after
            ? xasprintf("-> %-10s %+.1f%%", in_words(unit, after).text, 100 * (after / before - 1))
            : xasprintf("-> %s", in_words(unit, after).text);

    report_fact(report, before_key, isnan(before) && isnan(after) ? NULL : title, unit,
                cell_number(before), remark);
    report_fact(report, after_key, NULL, unit, cell_number(after), NULL);
    free(remark);
    free(after_key);
    free(before_key);
}

static void add_notes(struct report *report, const struct trace *trace)
{
    struct report *own = report_new();
    const json_t *note;
    size_t i;

    report_gaps(own, trace);
    json_array_foreach (json_object_get(report_json(own), "notes"), i, note)
        report_note(report, "%s: %s", trace->path, json_string_value(note));
    if (json_object_get(report_json(own), "estimated") != NULL)
        report_mark_estimated(report);
    report_free(own);
}

static void add_mpi_imbalance(struct report *report, const struct overview *before,
                              const struct overview *after)
{
    bool is_estimated[SIDES] = {before->waits->is_estimated && !isnan(before->mpi_imbalance),
                                after->waits->is_estimated && !isnan(after->mpi_imbalance)};
    bool has_estimate = is_estimated[BEFORE] || is_estimated[AFTER];

    add_figure(report, "mpi_imbalance_s",
               has_estimate ? "MPI imbalance, estimated" : "MPI imbalance", UNIT_SECONDS,
               before->mpi_imbalance, after->mpi_imbalance);
    if (!has_estimate)
        return;
    report_mark_estimated(report);
    report_note(report,
                "Estimated: the MPI imbalance of %s single events for only a part of the time.",
                !is_estimated[AFTER]    ? "the first run, which has"
                : !is_estimated[BEFORE] ? "the second run, which has"
                                        : "both runs, which have");
}

static struct overview read_run(struct trace *trace)
{
    trace_want(trace, &profile_analysis);
    trace_want(trace, &io_analysis);
    return take_overview(trace);
}

static double peak_resident(const struct trace *trace)
{
    return memory_peaks(trace, PROPERTY_PEAK_RSS_BYTES).of_ranks.max;
}

double report_diff(struct report *report, struct trace *before, struct trace *after)
{
    struct overview a = read_run(before), b = read_run(after);
    char *title = xasprintf("From %s to %s", before->path, after->path);
    double change = b.elapsed / a.elapsed - 1;

    report_heading(report, title);
    report_set(report, "before.result", cell_text(before->path));
    report_set(report, "after.result", cell_text(after->path));
    add_figure(report, "elapsed_s", "Elapsed", UNIT_SECONDS, a.elapsed, b.elapsed);
    add_figure(report, "rank_count", "Ranks", UNIT_COUNT, a.ranks, b.ranks);
    add_figure(report, "thread_count", "Threads", UNIT_COUNT, a.threads, b.threads);
    add_figure(report, "mpi_time_s", "MPI", UNIT_SECONDS, a.mpi_time, b.mpi_time);
    add_mpi_imbalance(report, &a, &b);
    add_figure(report, "openmp_imbalance_s", "OpenMP imbalance", UNIT_SECONDS,
               trace_seconds(before, a.openmp->mean.imbalance),
               trace_seconds(after, b.openmp->mean.imbalance));
    add_figure(report, "io_time_s", "Disk I/O", UNIT_SECONDS, io_of_ranks(before).seconds.mean,
               io_of_ranks(after).seconds.mean);
    add_figure(report, "parallel_efficiency", "Parallel efficiency", UNIT_FRACTION,
               a.whole.parallel, b.whole.parallel);
    add_figure(report, "load_balance", "Load balance", UNIT_FRACTION, a.whole.load_balance,
               b.whole.load_balance);
    add_figure(report, "peak_rss_bytes", "Memory of a rank", UNIT_BYTES, peak_resident(before),
               peak_resident(after));
    report_fact(report, "elapsed_change", NULL, UNIT_FRACTION, cell_number(change), NULL);
    report_set(report, "complete", json_boolean(is_complete(before) && is_complete(after)));
    add_functions(report, before, after);
    add_sampled(report, before, after);
    add_notes(report, before);
    add_notes(report, after);
    free(title);
    return change;
}

static int judge(const struct call *call, const struct trace *before, const struct trace *after,
                 double change)
{
    double allowed = call_number(call, "fail-above", NAN);

    if (isnan(allowed))
        return STATUS_OK;
    /* A run that died early must not pass as a fast one. */
    if (!is_complete(before) || !is_complete(after))
        return fail(STATUS_BAD_RESULT, "%s is incomplete, so --fail-above cannot judge it",
                    is_complete(before) ? after->path : before->path);
    if (100 * change > allowed + 1e-9)
        return fail(STATUS_SLOWER, "%s takes %.1f%% longer than %s; --fail-above allows %g%%",
                    after->path, 100 * change, before->path, allowed);
    return STATUS_OK;
}

/* Otherwise what rounding adds to one run would pass for a change. */
static int follow_rounding(struct trace *trace, const struct trace *other)
{
    struct view rounded;
    char *error = NULL;

    if (!trace_rounded_view(other, &rounded))
        return STATUS_OK;

    bool is_valid = trace_set_view(trace, &rounded, &error);
    int status = check_reading(trace);

    if (status == STATUS_OK && !is_valid)
        status = fail(STATUS_WRONG_CALL, "%s, with the times rounded to the slices of %s: %s",
                      trace->path, other->path, error);
    free(error);
    return status;
}

int open_to_compare(const struct call *call, struct trace **before, struct trace **after)
{
    int status =
        call_open(call, call->operands[0], before) ?: call_open(call, call->operands[1], after);

    if (status != STATUS_OK)
        return status;
    return follow_rounding(*after, *before) ?: follow_rounding(*before, *after);
}

static int run_diff(const struct call *call)
{
    struct trace *before = NULL, *after = NULL;

    if (call->operand_count != 2)
        return fail(STATUS_WRONG_CALL, "name two results: tprof diff BEFORE AFTER");

    int status = open_to_compare(call, &before, &after);

    if (status == STATUS_OK) {
        struct report *report = report_new();
        double change = report_diff(report, before, after);

        status = check_reading(before) ?: check_reading(after);
        if (status == STATUS_OK)
            status = call_print(call, report) ?: judge(call, before, after, change);
        report_free(report);
    }
    trace_close(before);
    trace_close(after);
    return status;
}

static const struct command diff = {
    .name = "diff",
    .summary = "what changed between two runs",
    .description =
        "Compares two results: their main figures, then each function's exclusive time, with the "
        "largest change first. A function's time is that of the mean rank, so that runs with "
        "different numbers of ranks compare. If both runs were sampled, the sampled functions "
        "follow.\n"
        "With --fail-above the exit status is 3 if AFTER's elapsed time is longer than allowed, "
        "and 1 if either run is incomplete. With --phase that judges one part of the program.",
    .operands = "BEFORE AFTER",
    .options =
        (const struct command_option[]){
            {"fail-above", 0, "PERCENT", "fail if AFTER takes more than this much longer"}, {0}},
    .run = run_diff,
    .takes_view = true,
    .takes_format = true};
REGISTER_COMMAND(diff);
