#include "tools/tprof/diagnosis/compare/changes.h"

#include "common/base/sort.h"
#include "tools/tprof/diagnosis/compare/matching.h"
#include "tools/tprof/diagnosis/compare/repeats.h"
#include "tools/tprof/output/cells.h"
#include "tools/tprof/topics/profile/sampled/functions.h"

#include <math.h>
#include <string.h>

/* Fewer seconds than this are mostly the cost of reading the clock, and give no ratio. */
#define LEAST_BASE 1e-6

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

static const struct column DETAIL_COLUMNS[] = {{"before_name", NULL, UNIT_TEXT},
                                               {"before_total_s", NULL, UNIT_SECONDS},
                                               {"after_total_s", NULL, UNIT_SECONDS},
                                               {"after_name", NULL, UNIT_TEXT}};

static const struct column NOISE_COLUMNS[] = {{"noise_s", "Noise", UNIT_SECONDS},
                                              {"significant", "Significant", UNIT_FLAG}};

struct change {
    const char *name;
    const char *names[SIDES]; /* NULL on a side that lacks the function */
    struct repeats mean[SIDES], max[SIDES], total[SIDES], calls[SIDES];
    bool throttled;
};

struct change_table {
    struct table *table;
    const struct sides *sides;
    enum function_list list;
    double resolution; /* the least time that can be measured */
};

json_t *cell_significant(double change, double noise)
{
    return isnan(noise) ? json_null() : json_boolean(!is_noise(change, noise));
}

static struct change change_of(const struct matched_row *row, const struct sides *sides)
{
    static const struct function_time ABSENT = {0};
    struct change change = {.name = row->latest->name};

    for (size_t i = 0; i < sides->count; i++) {
        const struct function_time *time = row->runs[i] ?: &ABSENT;
        enum side side = side_of(sides, i);

        repeats_add(&change.mean[side], time->mean);
        repeats_add(&change.max[side], time->max);
        repeats_add(&change.total[side], time->total);
        repeats_add(&change.calls[side], (double)time->calls);
        change.throttled |= time->throttled;
        change.names[side] = time->name ?: change.names[side];
    }
    return change;
}

static double difference(const struct change *change)
{
    return change->mean[AFTER].mean - change->mean[BEFORE].mean;
}

static int by_change(const void *left, const void *right)
{
    const struct change *a = left, *b = right;

    return compare_seconds(fabs(difference(b)), fabs(difference(a))) ?: strcmp(a->name, b->name);
}

static void add_change(const struct change_table *out, const struct change *change)
{
    const struct repeats *mean = change->mean;
    double noise = noise_between(mean[BEFORE], mean[AFTER], out->resolution);
    bool has_base = mean[BEFORE].mean >= LEAST_BASE;
    json_t *cells[COUNT_OF(TIME_COLUMNS) + COUNT_OF(CALL_COLUMNS) + COUNT_OF(DETAIL_COLUMNS) +
                  COUNT_OF(NOISE_COLUMNS)],
        **next = cells;

    *next++ = cell_text(change->name);
    *next++ = cell_number(mean[BEFORE].mean);
    *next++ = cell_number(mean[AFTER].mean);
    *next++ = cell_number(difference(change));
    *next++ = cell_number(has_base ? mean[AFTER].mean / mean[BEFORE].mean : NAN);
    *next++ = cell_number(change->max[BEFORE].mean);
    *next++ = cell_number(change->max[AFTER].mean);
    if (out->list == LIST_RECORDED) {
        *next++ = cell_count((uint64_t)round(change->calls[BEFORE].mean));
        *next++ = cell_count((uint64_t)round(change->calls[AFTER].mean));
        *next++ = json_boolean(change->throttled);
    }
    *next++ = cell_text(change->names[BEFORE]);
    *next++ = cell_number(change->total[BEFORE].mean);
    *next++ = cell_number(change->total[AFTER].mean);
    *next++ = cell_text(change->names[AFTER]);
    if (out->sides->judges_noise) {
        *next++ = cell_number(noise);
        *next++ = cell_significant(difference(change), noise);
    }
    *next++ = out->list == LIST_SAMPLED
                  ? cell_label(0, change->name, "")
                  : cell_format("%s%s", change->name, change->throttled ? " [throttled]" : "");
    table_add(out->table, cells, (size_t)(next - cells));
}

static void add_changes(struct change_table *out)
{
    const struct sides *sides = out->sides;
    struct matching matching = {.run_count = sides->count};
    ARRAY(struct change) changes = {0};

    for (size_t i = 0; i < sides->count; i++) {
        const struct function_times *functions = &sides->runs[i].functions;

        matching_add(&matching, &functions->lists[out->list], i == sides->before_count);
        if (out->list == LIST_SAMPLED)
            out->resolution = fmax(out->resolution, functions->sample_interval);
    }
    EACH (row, matching.rows)
        *ARRAY_ADD(changes) = change_of(row, sides);
    SORT(changes, by_change);
    EACH (change, changes)
        add_change(out, change);
    matching_free(&matching);
    free(changes.items);
}

static void add_columns(struct table *table, const struct column *columns, size_t count)
{
    for (size_t i = 0; i < count; i++)
        table_add_column(table, columns[i]);
}

static struct change_table start_table(struct report *report, const struct sides *sides,
                                       enum function_list list, const char *key, const char *title)
{
    struct table *table = report_table(report, key, title, TIME_COLUMNS);

    if (list == LIST_RECORDED)
        add_columns(table, CALL_COLUMNS, COUNT_OF(CALL_COLUMNS));
    add_columns(table, DETAIL_COLUMNS, COUNT_OF(DETAIL_COLUMNS));
    if (sides->judges_noise)
        add_columns(table, NOISE_COLUMNS, COUNT_OF(NOISE_COLUMNS));
    table_add_column(table, (struct column){NULL, "Function", UNIT_TEXT});
    table->text_rows = 20;
    return (struct change_table){table, sides, list, 0};
}

void report_changes(struct report *report, const struct sides *sides)
{
    struct change_table table =
        start_table(report, sides, LIST_RECORDED, "functions",
                    "Exclusive time of the mean rank and the slowest thread");

    add_changes(&table);
    table = start_table(report, sides, LIST_SAMPLED, "sampled", SAMPLED_TITLE);
    if (first_unsampled(sides->runs, sides->count) == NULL)
        add_changes(&table);
    report_unsampled(report, sides->runs, sides->count);
}
