#include "tools/tprof/web/report_json.h"

#include "tools/tprof/output/parts.h"
#include "tools/tprof/output/rows.h"

#include <string.h>

/* Beyond this many ranks, a cell of a matrix stands for several. */
#define MATRIX_SIZE 128

static const char *const UNIT_NAMES[] = {
    [UNIT_TEXT] = "text",     [UNIT_ID] = "id",           [UNIT_COUNT] = "count",
    [UNIT_NUMBER] = "number", [UNIT_SECONDS] = "seconds", [UNIT_CHANGE] = "change",
    [UNIT_BYTES] = "bytes",   [UNIT_RATE] = "rate",       [UNIT_FRACTION] = "fraction",
    [UNIT_FLAG] = "flag",     [UNIT_PATH] = "path"};

static bool has_column(const struct table *table, const char *key)
{
    EACH (column, table->columns)
        if (column->key != NULL && strcmp(column->key, key) == 0)
            return true;
    return false;
}

static bool has_key(const struct table *table, const char *key)
{
    return table->key != NULL && strcmp(table->key, key) == 0;
}

/* A column that has no key in JSON gets "#" and its number as its key. */
static json_t *columns_json(const struct table *table)
{
    json_t *columns = json_array();

    for (size_t i = 0; i < table->columns.count; i++) {
        const struct column *column = &table->columns.items[i];

        json_array_append_new(
            columns,
            json_pack("{so so ss}", "key",
                      column->key ? cell_text(column->key) : cell_format("#%zu", i), "title",
                      cell_text(column->title), "unit", UNIT_NAMES[column->unit]));
    }
    return columns;
}

static json_t *row_json(const struct row_reader *reader, const json_t *columns)
{
    json_t *row = json_object();

    for (size_t i = 0; i < json_array_size(columns); i++)
        json_object_set(row, json_string_value(json_object_get(json_array_get(columns, i), "key")),
                        json_array_get(reader->cells, i));
    return row;
}

static double node_weight(const struct row_reader *node)
{
    return json_number_value(row_cell(node, "inclusive_s") ?: row_cell(node, "total_s"));
}

static int heaviest_first(const void *left, const void *right)
{
    return COMPARE(*(const double *)right, *(const double *)left);
}

/* The weight that a node must exceed to be among the `count` heaviest. */
static double weight_to_beat(const struct table *nodes, size_t count)
{
    struct row_reader node = {.table = nodes};
    ARRAY(double) weights = {0};

    if (table_row_count(nodes) <= count)
        return -1;
    while (row_next(&node))
        *ARRAY_ADD(weights) = node_weight(&node);
    row_reader_free(&node);
    SORT(weights, heaviest_first);

    double weight = weights.count > count ? weights.items[count] : -1;

    free(weights.items);
    return weight;
}

/* The nodes come depth first, so a name and a depth say as much as a path. */
static json_t *tree_rows(const struct table *table, const json_t *columns, size_t count)
{
    double least = weight_to_beat(table, count);
    struct row_reader node = {.table = table};
    json_t *rows = json_array();

    while (row_next(&node)) {
        const json_t *path = row_cell(&node, "path");
        size_t depth = json_array_size(path) - 1;

        if (node_weight(&node) <= least)
            continue;

        json_t *row = row_json(&node, columns);

        json_object_set(row, "name", json_array_get(path, depth));
        json_object_set_new(row, "depth", cell_count(depth));
        json_object_del(row, "path");
        json_array_append_new(rows, row);
    }
    row_reader_free(&node);
    return rows;
}

static json_t *first_rows(const struct table *table, const json_t *columns, size_t count)
{
    struct row_reader row = {.table = table};
    json_t *rows = json_array();

    while (row.count < count && row_next(&row))
        json_array_append_new(rows, row_json(&row, columns));
    row_reader_free(&row);
    return rows;
}

static json_t *matrix_json(const struct table *table, uint32_t ranks)
{
    size_t block = ranks > MATRIX_SIZE ? (ranks - 1) / MATRIX_SIZE + 1 : 1;
    size_t size = (ranks + block - 1) / block;
    uint64_t(*sums)[2] = xcalloc(size * size, sizeof *sums);
    json_t *messages = json_array(), *bytes = json_array();
    struct row_reader row = {.table = table};

    while (row_next(&row)) {
        size_t from = (size_t)json_integer_value(row_cell(&row, "from")) / block;
        size_t to = (size_t)json_integer_value(row_cell(&row, "to")) / block;

        if (from >= size || to >= size)
            continue;
        sums[from * size + to][0] += json_integer_value(row_cell(&row, "messages"));
        sums[from * size + to][1] += json_integer_value(row_cell(&row, "bytes"));
    }
    row_reader_free(&row);
    for (size_t i = 0; i < size * size; i++) {
        json_array_append_new(messages, cell_count(sums[i][0]));
        json_array_append_new(bytes, cell_count(sums[i][1]));
    }
    free(sums);
    return json_pack("{so so so so so}", "ranks", cell_count(ranks), "block", cell_count(block),
                     "size", cell_count(size), "messages", messages, "bytes", bytes);
}

static json_t *table_json(const struct table *table, size_t rows, uint32_t rank_count)
{
    bool is_tree = has_key(table, "nodes") || has_key(table, "merged");
    json_t *columns = columns_json(table);
    json_t *json =
        json_pack("{so so so so so sb so}", "key", cell_text(table->key), "title",
                  cell_text(table->title), "columns", columns, "rows",
                  is_tree ? tree_rows(table, columns, rows) : first_rows(table, columns, rows),
                  "total", cell_count(table_row_count(table)), "in_text", !table->not_in_text,
                  "if_empty", cell_text(table->if_empty));

    if (is_tree && !has_column(table, "name"))
        json_array_append_new(columns,
                              json_pack("{ss sn ss}", "key", "name", "title", "unit", "text"));
    if (has_column(table, "from") && has_column(table, "to") && has_column(table, "messages"))
        json_object_set_new(json, "matrix", matrix_json(table, rank_count));
    return json;
}

static void cut_arrays(json_t *object, size_t count)
{
    const char *key;
    json_t *value;

    json_object_foreach (object, key, value) {
        while (json_array_size(value) > count)
            json_array_remove(value, json_array_size(value) - 1);
    }
}

bool report_has_rows(const struct report *report, const char *key)
{
    EACH (part, report->parts)
        if (part->table != NULL && has_key(part->table, key))
            return table_row_count(part->table) > 0;
    return json_array_size(json_object_get(report->json, key)) > 0;
}

json_t *page_report_json(struct report *report, size_t rows, uint32_t rank_count)
{
    json_t *data = report_json_without_tables(report), *facts = json_array(),
           *tables = json_array();
    const char *heading = NULL;

    EACH (part, report->parts) {
        if (part->kind == PART_HEADING)
            heading = part->text;
        if (part->kind == PART_FACT && part->text != NULL)
            json_array_append_new(facts, json_pack("{so so so ss sO so}", "heading",
                                                   cell_text(heading), "key", cell_text(part->key),
                                                   "title", cell_text(part->text), "unit",
                                                   UNIT_NAMES[part->unit], "value", part->value,
                                                   "remark", cell_text(part->remark)));
        /* Of two call trees, the page shows the one that has the samples too. */
        if (part->kind == PART_TABLE &&
            !(has_key(part->table, "nodes") && report_has_rows(report, "merged")))
            json_array_append_new(tables, table_json(part->table, rows, rank_count));
    }
    cut_arrays(data, rows);
    return json_pack("{so so so}", "data", data, "facts", facts, "tables", tables);
}
