#include "tools/tprof/diagnosis/compare/scale.h"

#include "common/base/sort.h"
#include "tools/tprof/cli/command.h"
#include "tools/tprof/diagnosis/compare/function_losses.h"
#include "tools/tprof/diagnosis/compare/losses.h"

#include <math.h>
#include <string.h>

static const struct column RUN_COLUMNS[] = {{"ranks", "Ranks", UNIT_COUNT},
                                            {"threads", NULL, UNIT_NUMBER},
                                            {NULL, "Threads", UNIT_NUMBER},
                                            {"cores", NULL, UNIT_COUNT},
                                            {"elapsed_s", "Elapsed", UNIT_SECONDS},
                                            {"cpu_time_s", "Processor time", UNIT_SECONDS},
                                            {"speedup", "Speed-up", UNIT_NUMBER},
                                            {"efficiency", "Efficiency", UNIT_FRACTION},
                                            {"deviation_s", "Deviation", UNIT_SECONDS},
                                            {"complete", NULL, UNIT_FLAG},
                                            {"held_up", NULL, UNIT_FLAG},
                                            {"results", "Results", UNIT_TEXT},
                                            {"ideal_speedup", NULL, UNIT_NUMBER},
                                            {0}};
#define DEVIATION_COLUMN 8

static void add_run(struct table *table, const struct study *study, const struct layout *layout)
{
    struct repeats elapsed = layout_figure(study, layout, FIGURE_ELAPSED);
    double efficiency = ideal_time(study, layout) / elapsed.mean;
    json_t *results = json_array();

    for (size_t i = layout->first; i < layout->end; i++)
        json_array_append_new(results, cell_text(study->runs[i].path));
    TABLE_ADD(table, cell_count(layout->ranks), cell_threads(layout),
              cell_format("%.4g", layout_threads(layout)), cell_count(layout->cores),
              cell_number(elapsed.mean),
              cell_number(layout_figure(study, layout, FIGURE_CPU_TIME).mean),
              cell_number(efficiency * layout->cores / study->base->cores), cell_number(efficiency),
              cell_number(repeats_deviation(elapsed)), json_boolean(layout->is_complete),
              json_boolean(layout->was_held_up), results,
              cell_number((double)layout->cores / study->base->cores));
}

static void add_runs(struct report *report, const struct study *study)
{
    char *title = xasprintf("%s scaling from %s (ranks x threads)",
                            study->is_weak ? "Weak" : "Strong", layout_name(study->base).text);
    struct table *table = report_table(report, "runs", title, RUN_COLUMNS);

    if (study->layouts.count == study->run_count)
        table->columns.items[DEVIATION_COLUMN].title = NULL;
    EACH (layout, study->layouts)
        add_run(table, study, layout);
    free(title);
}

static bool have_other_commands(const struct measured_run *a, const struct measured_run *b)
{
    return a->command != NULL && b->command != NULL && strcmp(a->command, b->command) != 0;
}

static void check_run(struct report *report, const struct study *study, const struct layout *layout,
                      size_t index)
{
    const struct measured_run *run = &study->runs[index], *first = &study->runs[layout->first];
    const struct measured_run *base = &study->runs[study->base->first];

    if (!run->is_complete)
        report_note(report, "Warning: %s is incomplete, so %s.", run->path,
                    index < layout->end ? "it has no speed-up" : "it is left out");
    if (run->crowded_threads > 0)
        report_note(report,
                    "Warning: in %s, %u working threads shared %u processor%s, so its figures do "
                    "not show how the program scales; see tprof snapshot.",
                    run->path, run->crowded_threads, run->crowded_cpus, plural(run->crowded_cpus));
    else if (was_held_up(run))
        report_note(report,
                    "Warning: in %s, a rank was kept off its processor for %s of the time, so its "
                    "figures do not show how the program scales; see tprof snapshot.",
                    run->path, in_words(UNIT_FRACTION, run->starved_share).text);
    if (have_other_commands(run, first))
        report_note(report, "%s and %s count as repeats of %s, but their commands differ.",
                    first->path, run->path, layout_name(layout).text);
    else if (!study->is_weak && run == first && have_other_commands(run, base))
        report_note(report,
                    "The runs' commands differ. If the problem grows with the cores, add --weak.");
}

static void check_runs(struct report *report, const struct study *study)
{
    bool is_complete = true;

    EACH (layout, study->layouts)
        for (size_t i = layout->first; i < layout->all_end; i++)
            check_run(report, study, layout, i);
    if (study->layouts.count == 1)
        report_note(report, "All runs have the layout %s, so they show no scaling.",
                    layout_name(study->base).text);
    for (size_t i = 0; i < study->run_count; i++) {
        report_run_notes(report, &study->runs[i]);
        is_complete &= study->runs[i].is_complete;
    }
    report_unsampled(report, study->runs, study->run_count);
    report_set(report, "complete", json_boolean(is_complete));
}

struct words *report_scale(struct report *report, measured_runs *runs, bool is_weak)
{
    struct study study = arrange_study(runs->items, runs->count, is_weak);

    report_fact(report, "scaling", NULL, UNIT_TEXT, cell_text(study.is_weak ? "weak" : "strong"),
                NULL);
    check_runs(report, &study);
    add_runs(report, &study);
    report_losses(report, &study);

    struct words *texts = report_function_losses(report, &study);

    study_free(&study);
    return texts;
}

void measured_runs_free(measured_runs *runs)
{
    EACH (run, *runs)
        measured_run_free(run);
    free(runs->items);
}

static int print_study(const struct call *call, measured_runs *runs)
{
    struct report *report = report_new();
    struct words *texts = report_scale(report, runs, call_option(call, "weak") != NULL);
    int status = call_print(call, report);

    report_free(report);
    free(texts);
    return status;
}

static int run_scale(const struct call *call)
{
    if (call->operand_count < 2)
        return fail(STATUS_WRONG_CALL, SCALE_NEEDS_RESULTS);

    measured_runs runs = {0};
    int status = STATUS_OK;

    /* Only one trace is open at a time. */
    for (size_t i = 0; status == STATUS_OK && i < call->operand_count; i++) {
        struct trace *trace;

        status = call_open(call, call->operands[i], &trace);
        if (status != STATUS_OK)
            break;
        *ARRAY_ADD(runs) = measure_run(trace);
        status = check_reading(trace);
        trace_close(trace);
    }
    status = status ?: print_study(call, &runs);
    measured_runs_free(&runs);
    return status;
}

static const struct command scale = {
    .name = "scale",
    .summary = "what stops a program from scaling",
    .description =
        "Compares runs of one program on different numbers of ranks and threads, named in any "
        "order. It gives the speed-up and the efficiency of each against the smallest, splits the "
        "time that is lost into MPI, OpenMP, serial work, file I/O, start-up and slower computing, "
        "and lists the functions that lose most.\n"
        "Runs with the same ranks and threads count as repeats, and their mean is shown. With "
        "--phase, only that part of the program is compared.",
    .operands = "RUN RUN...",
    .options =
        (const struct command_option[]){
            {"weak", 0, NULL, "the problem grows with the cores, so the ideal time is constant"},
            {0}},
    .run = run_scale,
    .takes_view = true,
    .takes_format = true};
REGISTER_COMMAND(scale);
