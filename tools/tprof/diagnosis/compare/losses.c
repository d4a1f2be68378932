#include "tools/tprof/diagnosis/compare/losses.h"

#include "common/base/sort.h"

#include <math.h>

/* Two times count as the same if they differ by no more than this share. */
#define SAME_TIME 0.15
/* A function with more than this share of all computing is the program's bulk. */
#define BULK_SHARE 0.6

static const struct column LOSS_COLUMNS[] = {
    {"ranks", NULL, UNIT_COUNT},     {"threads", NULL, UNIT_NUMBER},
    {NULL, "Layout", UNIT_TEXT},     {"ideal_s", "Ideal", UNIT_SECONDS},
    {"loss_s", "Loss", UNIT_CHANGE}, {0}};

static const struct column PART_COLUMNS[ELAPSED_PARTS] = {
    [IN_MPI] = {"mpi_s", "MPI", UNIT_CHANGE},
    [IN_OPENMP] = {"openmp_s", "OpenMP", UNIT_CHANGE},
    [IN_SERIAL] = {"serial_s", "Serial work", UNIT_CHANGE},
    [IN_IO] = {"io_s", "File I/O", UNIT_CHANGE},
    [IN_START_UP] = {"start_up_s", "Start-up", UNIT_CHANGE},
    [IN_COMPUTING] = {"computing_s", "Slower computing", UNIT_CHANGE},
};

static double part_of(const struct study *study, const struct layout *layout,
                      enum elapsed_part part)
{
    struct repeats values = {0};

    for (size_t i = layout->first; i < layout->end; i++)
        repeats_add(&values, study->runs[i].parts.seconds[part]);
    return values.mean;
}

static bool runs_on_one_thread(struct layout_time time, const struct layout *layout)
{
    return time.total <= (1 + SAME_TIME) * time.mean * layout->ranks;
}

/* The loss by work that every rank repeats: functions that take the same time on each rank,
 * however many there are. The bulk of a program that gets no faster is rather held back by memory,
 * and so is anything that shares a processor. */
static double loss_by_repeating(const struct study *study, const struct layout *layout)
{
    const struct layout *base = study->base;
    double computing = part_of(study, base, IN_COMPUTING) * base->cores, seconds = 0;

    if (study->is_weak || layout->was_held_up || layout->ranks == base->ranks)
        return 0;
    EACH (row, study->functions.rows) {
        struct layout_time own = time_in_layout(row, layout), first = time_in_layout(row, base);

        if (row->latest->kind == CALL_WORK && first.total <= BULK_SHARE * computing &&
            fabs(own.mean - first.mean) <= SAME_TIME * first.mean &&
            runs_on_one_thread(own, layout) && runs_on_one_thread(first, base))
            seconds += own.total - first.total;
    }
    return seconds / layout->cores;
}

/* Computing has the rest, and so the file I/O or OpenMP that not all runs have recorded. */
static void split_loss(double parts[ELAPSED_PARTS], const struct study *study,
                       const struct layout *layout, double loss)
{
    double rest = loss, rounding = 1e-12 * ideal_time(study, layout);

    for (int part = 0; part < IN_COMPUTING; part++) {
        parts[part] = part_of(study, layout, part) -
                      layout->ideal_share * part_of(study, study->base, part) +
                      (part == IN_SERIAL ? loss_by_repeating(study, layout) : 0);
        rest -= (part == IN_IO || part == IN_OPENMP) && isnan(parts[part]) ? 0 : parts[part];
    }
    parts[IN_COMPUTING] = rest;
    for (int part = 0; part < ELAPSED_PARTS; part++)
        parts[part] = fabs(parts[part]) < rounding ? 0 : parts[part];
}

static void add_loss(struct report *report, struct table *table, const struct study *study,
                     const struct layout *layout)
{
    double ideal = ideal_time(study, layout), parts[ELAPSED_PARTS];
    double loss = layout_figure(study, layout, FIGURE_ELAPSED).mean - ideal;
    json_t *cells[COUNT_OF(LOSS_COLUMNS) - 1 + ELAPSED_PARTS] = {
        cell_count(layout->ranks), cell_threads(layout), cell_text(layout_name(layout).text),
        cell_number(ideal), cell_number(loss)};

    split_loss(parts, study, layout, loss);
    for (int part = 0; part < ELAPSED_PARTS; part++)
        cells[COUNT_OF(LOSS_COLUMNS) - 1 + part] = cell_number(parts[part]);
    table_add(table, cells, COUNT_OF(cells));
    for (size_t i = layout->first; i < layout->end; i++)
        if (study->runs[i].parts.unrecorded != NULL)
            report_note(report, "The loss is not fully split, because %s was not recorded.",
                        study->runs[i].parts.unrecorded);
    if (isnan(parts[IN_IO]) && !isnan(parts[IN_COMPUTING]))
        report_note(report, "File I/O was not recorded in all runs, so it counts as computing.");
}

void report_losses(struct report *report, const struct study *study)
{
    struct table *table =
        report_table(report, "losses", "Time lost against perfect scaling", LOSS_COLUMNS);

    for (int part = 0; part < ELAPSED_PARTS; part++)
        table_add_column(table, PART_COLUMNS[part]);
    EACH (layout, study->layouts)
        add_loss(report, table, study, layout);
}
