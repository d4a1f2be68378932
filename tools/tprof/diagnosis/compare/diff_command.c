/* The command line of tprof diff: opening its results, and --fail-above. */
#include "tools/tprof/diagnosis/compare/diff.h"
#include "tools/tprof/diagnosis/compare/repeats.h"
#include "tools/tprof/reader/summed.h"

#include <math.h>

/* What --fail-above ends with, so that a script can tell it from a bad result. */
#define STATUS_SLOWER 3

static int judge(const struct call *call, const struct sides *sides, struct elapsed_change elapsed)
{
    double allowed = call_number(call, "fail-above", NAN);
    const char *before = sides->runs[0].path, *after = sides->runs[sides->before_count].path;

    if (isnan(allowed))
        return STATUS_OK;
    /* A run that died early must not pass as a fast one. */
    for (size_t i = 0; i < sides->count; i++)
        if (!sides->runs[i].is_complete)
            return fail(STATUS_BAD_RESULT, "%s is incomplete, so --fail-above cannot judge it",
                        sides->runs[i].path);
    for (const struct measured_run *run = sides->runs + sides->before_count;
         run < sides->runs + sides->count; run++)
        if (run->exit_status != 0 &&
            count_with_status(sides->runs, sides->before_count, run->exit_status) == 0)
            return fail(STATUS_BAD_RESULT,
                        "%s has failed with exit status %d, so --fail-above cannot judge it",
                        run->path, run->exit_status);
    if (!(100 * elapsed.change > allowed + 1e-9))
        return STATUS_OK;
    if (sides->count == 2)
        return fail(STATUS_SLOWER, "%s takes %.1f%% longer than %s; --fail-above allows %g%%",
                    after, 100 * elapsed.change, before, allowed);
    if (is_noise(elapsed.change, elapsed.noise))
        return fail(STATUS_OK,
                    "the runs after take %.1f%% longer, but that is within their noise of %.1f%%",
                    100 * elapsed.change, 100 * elapsed.noise);
    return fail(STATUS_SLOWER,
                "the runs after take %.1f%% longer, with a noise of %.1f%%; --fail-above allows "
                "%g%%",
                100 * elapsed.change, 100 * elapsed.noise, allowed);
}

/* Otherwise what rounding adds to one run would pass for a change. */
static int follow_rounding(struct trace *trace, const struct trace *other)
{
    struct view rounded;
    char *error = NULL;

    if (trace == other || !trace_rounded_view(other, &rounded))
        return STATUS_OK;

    bool is_valid = trace_set_view(trace, &rounded, &error);
    int status = check_reading(trace);

    if (status == STATUS_OK && !is_valid)
        status = fail(STATUS_WRONG_CALL, "%s, with the times rounded to the slices of %s: %s",
                      trace->path, other->path, error);
    free(error);
    return status;
}

static int open_operands(const struct call *call, struct trace **traces)
{
    size_t count = call->operand_count;
    int status = STATUS_OK;

    for (size_t i = 0; i < count; i++)
        status = status ?: call_open(call, call->operands[i], &traces[i]);
    for (size_t leader = 0; leader < count; leader++)
        for (size_t i = 0; i < count; i++)
            status = status ?: follow_rounding(traces[i], traces[leader]);
    return status;
}

int open_to_compare(const struct call *call, struct trace **before, struct trace **after)
{
    struct trace *traces[SIDES] = {NULL};
    int status = open_operands(call, traces);

    *before = traces[BEFORE];
    *after = traces[AFTER];
    return status;
}

static int print_diff(const struct call *call, const struct sides *sides, struct trace **traces)
{
    struct report *report = report_new();
    struct trace *before = traces[0], *after = traces[sides->before_count];
    struct elapsed_change elapsed = report_sides(report, sides, before, after);
    int status = check_reading(before) ?: check_reading(after) ?: call_print(call, report);

    report_free(report);
    return status ?: judge(call, sides, elapsed);
}

static int run_diff(const struct call *call)
{
    bool has_against = call_option(call, "against") != NULL;
    size_t count = call->operand_count, measured = 0;

    if (has_against ? call->operands_before_option == 0 : count != 2)
        return fail(STATUS_WRONG_CALL,
                    "name two results, or repeated runs on two sides: tprof diff "
                    "BEFORE AFTER, or tprof diff BEFORE... --against AFTER...");

    struct trace **traces = xcalloc(count, sizeof(void *));
    struct measured_run *runs = xcalloc(count, sizeof *runs);
    struct sides sides = {runs, count, has_against ? call->operands_before_option : 1, has_against};
    int status = open_operands(call, traces);

    for (; status == STATUS_OK && measured < count; measured++) {
        runs[measured] = measure_run(traces[measured]);
        status = check_reading(traces[measured]);
        if (measured != 0 && measured != sides.before_count) {
            trace_close(traces[measured]);
            traces[measured] = NULL;
        }
    }
    status = status ?: print_diff(call, &sides, traces);
    for (size_t i = 0; i < count; i++)
        trace_close(traces[i]);
    for (size_t i = 0; i < measured; i++)
        measured_run_free(&runs[i]);
    free(traces);
    free(runs);
    return status;
}

static const struct command diff = {
    .name = "diff",
    .summary = "what changed between two runs",
    .description =
        "Compares two results: their main figures, then each function's exclusive time, with the "
        "largest change first. A function's time is that of the mean rank, and time in a parallel "
        "region is divided by the team's size, so that runs with different numbers of ranks and "
        "threads compare. If both runs were sampled, the sampled functions follow.\n"
        "To tell a change from noise, repeat the runs: tprof diff A1 A2 A3 --against B1 B2 B3 "
        "compares the means, and says which changes are significant.\n"
        "With --fail-above the exit status is 3 if AFTER's elapsed time is longer than allowed, "
        "unless that is noise, and 1 if a run is incomplete or has newly failed. With --phase that "
        "judges one part of "
        "the program.",
    .operands = "BEFORE... [--against] AFTER...",
    .options =
        (const struct command_option[]){
            {"against", 0, OPERANDS_VALUE, "the runs after the change; those before come first"},
            {"fail-above", 0, "PERCENT", "fail if AFTER takes more than this much longer"},
            {0}},
    .run = run_diff,
    .takes_view = true,
    .takes_format = true};
REGISTER_COMMAND(diff);
