#include "tools/tprof/diagnosis/compare/diff.h"

#include "tools/tprof/diagnosis/compare/repeats.h"
#include "tools/tprof/diagnosis/info/setup.h"

#include <math.h>

static const struct column FIGURES[RUN_FIGURES] = {
    [FIGURE_ELAPSED] = {"elapsed_s", "Elapsed", UNIT_SECONDS},
    [FIGURE_CPU_TIME] = {"cpu_time_s", "Processor time", UNIT_SECONDS},
    [FIGURE_RANKS] = {"rank_count", "Ranks", UNIT_COUNT},
    [FIGURE_THREADS] = {"thread_count", "Threads", UNIT_COUNT},
    [FIGURE_MPI_TIME] = {"mpi_time_s", "MPI", UNIT_SECONDS},
    [FIGURE_MPI_IMBALANCE] = {"mpi_imbalance_s", "MPI imbalance", UNIT_SECONDS},
    [FIGURE_OPENMP_IMBALANCE] = {"openmp_imbalance_s", "OpenMP imbalance", UNIT_SECONDS},
    [FIGURE_IO_TIME] = {"io_time_s", "Disk I/O", UNIT_SECONDS},
    [FIGURE_PARALLEL_EFFICIENCY] = {"parallel_efficiency", "Parallel efficiency", UNIT_FRACTION},
    [FIGURE_LOAD_BALANCE] = {"load_balance", "Load balance", UNIT_FRACTION},
    [FIGURE_PEAK_RSS] = {"peak_rss_bytes", "Memory of a rank", UNIT_BYTES},
};

struct compared {
    double before, after, noise;
};

static struct compared compare_figure(const struct sides *sides, enum run_figure figure)
{
    struct repeats values[SIDES] = {0};

    for (size_t i = 0; i < sides->count; i++)
        repeats_add(&values[side_of(sides, i)], sides->runs[i].figures[figure]);
    return (struct compared){values[BEFORE].mean, values[AFTER].mean,
                             noise_between(values[BEFORE], values[AFTER], 0)};
}

static char *remark_on(struct compared figure, enum unit unit)
{
    double change = figure.after - figure.before;
    const char *noise = change != 0 && is_noise(change, figure.noise) ? " (noise)" : "";

    if (figure.before > 0 && isfinite(change) && unit != UNIT_FRACTION && change != 0)
        return xasprintf("-> %-10s %+.1f%%%s", in_words(unit, figure.after).text,
                         100 * change / figure.before, noise);
    return xasprintf("-> %s%s", in_words(unit, figure.after).text, noise);
}

static void add_fact(struct report *report, const char *group, struct column figure, json_t *value,
                     const char *remark)
{
    char *key = xasprintf("%s.%s", group, figure.key);

    report_fact(report, key, remark != NULL ? figure.title : NULL, figure.unit, value, remark);
    free(key);
}

static void add_figure(struct report *report, const struct sides *sides, struct column column,
                       struct compared figure)
{
    char *remark =
        isnan(figure.before) && isnan(figure.after) ? NULL : remark_on(figure, column.unit);

    add_fact(report, "before", column, cell_number(figure.before), remark);
    add_fact(report, "after", column, cell_number(figure.after), NULL);
    if (sides->judges_noise)
        add_fact(report, "noise", column, cell_number(figure.noise), NULL);
    free(remark);
}

/* Returns whether any run's MPI imbalance is an estimate. */
static bool note_estimates(struct report *report, const struct sides *sides)
{
    bool is_estimated[SIDES] = {false};

    for (size_t i = 0; i < sides->count; i++)
        is_estimated[side_of(sides, i)] |= sides->runs[i].has_estimated_waits;
    if (!is_estimated[BEFORE] && !is_estimated[AFTER])
        return false;
    report_note(report,
                "Estimated: the MPI imbalance of %s single events for only a part of the time.",
                sides->count > 2        ? "the runs that have"
                : !is_estimated[AFTER]  ? "the first run, which has"
                : !is_estimated[BEFORE] ? "the second run, which has"
                                        : "both runs, which have");
    return true;
}

static void add_figures(struct report *report, const struct sides *sides)
{
    bool has_estimate = note_estimates(report, sides);

    for (int figure = 0; figure < RUN_FIGURES; figure++) {
        struct column column = FIGURES[figure];

        if (figure == FIGURE_MPI_IMBALANCE && has_estimate)
            column.title = "MPI imbalance, estimated";
        add_figure(report, sides, column, compare_figure(sides, figure));
    }
    if (has_estimate)
        report_mark_estimated(report);
}

static char *name_side(const struct measured_run *first, size_t count)
{
    return count > 1 ? xasprintf("%s and %zu more", first->path, count - 1) : xstrdup(first->path);
}

static void add_results(struct report *report, const struct sides *sides)
{
    const struct measured_run *before = sides->runs, *after = before + sides->before_count;
    char *from = name_side(before, sides->before_count);
    char *to = name_side(after, sides->count - sides->before_count);
    char *title = xasprintf("From %s to %s", from, to);
    json_t *paths[SIDES] = {json_array(), json_array()};
    bool is_complete = true;

    for (size_t i = 0; i < sides->count; i++) {
        json_array_append_new(paths[side_of(sides, i)], cell_text(sides->runs[i].path));
        is_complete &= sides->runs[i].is_complete;
    }
    report_heading(report, title);
    report_set(report, "before.result", cell_text(before->path));
    report_set(report, "after.result", cell_text(after->path));
    report_set(report, "before_results", paths[BEFORE]);
    report_set(report, "after_results", paths[AFTER]);
    report_set(report, "complete", json_boolean(is_complete));
    free(title);
    free(to);
    free(from);
}

struct elapsed_change report_sides(struct report *report, const struct sides *sides,
                                   struct trace *before, struct trace *after)
{
    struct compared elapsed = compare_figure(sides, FIGURE_ELAPSED);
    struct elapsed_change result = {elapsed.after / elapsed.before - 1,
                                    elapsed.noise / elapsed.before};

    add_results(report, sides);
    add_figures(report, sides);
    report_fact(report, "elapsed_change", NULL, UNIT_FRACTION, cell_number(result.change), NULL);
    if (sides->judges_noise)
        report_fact(report, "significant", NULL, UNIT_FLAG,
                    cell_significant(result.change, result.noise), NULL);
    report_changes(report, sides);
    report_setup_differences(report, "setup", before, after);
    if (sides->judges_noise && sides->count == 2)
        report_note(report, "One run on each side shows no noise. Name repeated runs to judge it.");
    for (size_t i = 0; i < sides->count; i++) {
        const struct measured_run *run = &sides->runs[i];

        if (was_held_up(run))
            report_note(report,
                        "%s: its threads had to wait for processors, which lengthens its times; "
                        "see tprof snapshot.",
                        run->path);
        report_run_notes(report, run);
    }
    return result;
}

void report_diff(struct report *report, struct trace *before, struct trace *after)
{
    struct measured_run runs[SIDES] = {measure_run(before), measure_run(after)};

    report_sides(report, &(struct sides){runs, SIDES, 1, false}, before, after);
    measured_run_free(&runs[BEFORE]);
    measured_run_free(&runs[AFTER]);
}
