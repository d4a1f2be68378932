#include "tools/tprof/diagnosis/compare/function_losses.h"

#include "common/base/sort.h"
#include "tools/tprof/output/cells.h"

#include <math.h>
#include <string.h>

struct function_loss {
    const struct matched_row *row;
    double seconds;
};

/* Work holds a run up for as long as the slowest thread needs for it: a function that only rank 0
 * runs would seem to scale in the mean. But that holds only as far as the others wait, since they
 * may run other functions meanwhile. Waiting is lost on all threads, so there the mean counts. */
static double time_in(const struct study *study, const struct matched_row *row,
                      const struct layout *layout)
{
    struct layout_time time = time_in_layout(row, layout);
    struct repeats waiting = {0};

    if (row->latest->kind != CALL_WORK && row->latest->kind != CALL_IO)
        return time.mean;
    for (size_t i = layout->first; i < layout->end; i++)
        repeats_add(&waiting, study->runs[i].parts.waiting);
    return fmin(time.max, time.mean + waiting.mean);
}

/* Work that others wait for comes before their waiting. */
static int by_loss(const void *left, const void *right)
{
    const struct function_loss *a = left, *b = right;

    return COMPARE(round(1e9 * b->seconds), round(1e9 * a->seconds))
               ?: COMPARE(a->row->latest->kind, b->row->latest->kind)
               ?: strcmp(a->row->latest->name, b->row->latest->name);
}

/* Text and CSV have a column for each layout. Returns the row for JSON, which has an array. */
static json_t *add_loss(struct table *table, const struct study *study,
                        const struct function_loss *loss)
{
    const char *name = loss->row->latest->name;
    json_t **cells = xcalloc(table->columns.count, sizeof(void *)), **next = cells;
    json_t *times = json_array();
    bool is_sampled = false, throttled = false;

    for (size_t i = 0; i < study->run_count; i++)
        if (loss->row->runs[i] != NULL) {
            is_sampled |= loss->row->runs[i]->is_sampled;
            throttled |= loss->row->runs[i]->throttled;
        }
    *next++ = cell_text(name);
    EACH (layout, study->layouts) {
        *next = cell_number(time_in(study, loss->row, layout));
        json_array_append(times, *next++);
    }
    *next++ = cell_number(loss->seconds);
    *next++ = json_boolean(is_sampled);
    *next++ = json_boolean(throttled);
    *next = cell_label(0, name, throttled ? " [throttled]" : is_sampled ? " (estimated)" : "");
    table_add(table, cells, table->columns.count);
    free(cells);
    return json_pack("{so so so sb sb}", "name", cell_text(name), "time_s", times, "loss_s",
                     cell_number(loss->seconds), "sampled", is_sampled, "throttled", throttled);
}

/* `texts` has room for a key and a title for each layout. */
static struct table *start_table(struct report *report, const struct study *study,
                                 struct words *texts)
{
    char *title = xasprintf("Exclusive time of the functions that lose most on %s",
                            layout_name(study->largest).text);
    struct table *table = report_table(report, "functions", title,
                                       (const struct column[]){{"name", NULL, UNIT_TEXT}, {0}});

    EACH (layout, study->layouts) {
        struct words *key = texts++, *name = texts++;

        *name = layout_name(layout);
        snprintf(key->text, sizeof key->text, "time_%.30s_s", name->text);
        table_add_column(table, (struct column){key->text, name->text, UNIT_SECONDS});
    }
    table_add_column(table, (struct column){"loss_s", "Loss", UNIT_CHANGE});
    table_add_column(table, (struct column){"sampled", NULL, UNIT_FLAG});
    table_add_column(table, (struct column){"throttled", NULL, UNIT_FLAG});
    table_add_column(table, (struct column){NULL, "Function", UNIT_TEXT});
    table->text_rows = 10;
    table->not_in_json = true;
    free(title);
    return table;
}

struct words *report_function_losses(struct report *report, const struct study *study)
{
    struct words *texts = xcalloc(2 * study->layouts.count, sizeof *texts);
    struct table *table = start_table(report, study, texts);
    ARRAY(struct function_loss) losses = {0};
    json_t *rows = json_array();

    EACH (row, study->functions.rows)
        *ARRAY_ADD(losses) = (struct function_loss){row, time_in(study, row, study->largest) -
                                                             study->largest->ideal_share *
                                                                 time_in(study, row, study->base)};
    SORT(losses, by_loss);
    EACH (loss, losses)
        json_array_append_new(rows, add_loss(table, study, loss));
    report_set(report, "functions", rows);
    free(losses.items);
    return texts;
}
