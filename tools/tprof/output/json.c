/* A report as JSON. Its tables are written a row at a time, and all else is left to Jansson. */
#include "tools/tprof/output/parts.h"
#include "tools/tprof/output/rows.h"

#include <string.h>

#define PRINTED_DIGITS 15

struct dumper {
    const struct report *report;
    size_t flags;
    json_dump_callback_t write;
    void *data;
    int depth;
};

static bool is_in_json(const struct table *table)
{
    return table != NULL && table->key != NULL && !table->not_in_json;
}

/* Each table's `rows` keeps the table's place among the keys. */
static json_t *outline(struct report *report)
{
    EACH (part, report->parts)
        if (is_in_json(part->table))
            report_set(report, part->table->key, json_incref(part->table->rows));
    json_object_set(report->json, "notes", report->notes);
    return report->json;
}

json_t *report_json_without_tables(struct report *report)
{
    json_t *json = json_copy(outline(report));

    EACH (part, report->parts)
        if (is_in_json(part->table))
            json_object_del(json, part->table->key);
    return json;
}

json_t *report_json(struct report *report)
{
    outline(report);
    EACH (part, report->parts) {
        if (!is_in_json(part->table))
            continue;

        struct row_reader reader = {.table = part->table};
        json_t *rows = json_array();

        while (row_next(&reader))
            json_array_append_new(rows, row_object(&reader));
        row_reader_free(&reader);
        report_set(report, part->table->key, rows);
    }
    return report->json;
}

/* Writes a piece of JSON, with its lines indented to the dumper's depth. */
static int write_indented(const char *bytes, size_t size, void *data)
{
    const struct dumper *dumper = data;

    dumper->write(bytes, size, dumper->data);
    /* Jansson hands over each line break by itself, and escapes those in a text. */
    for (int i = 0; size == 1 && *bytes == '\n' && i < dumper->depth; i++)
        dumper->write(" ", 1, dumper->data);
    return 0;
}

static void write_mark(struct dumper *dumper, const char *mark)
{
    dumper->write(mark, strlen(mark), dumper->data);
}

static void break_line(struct dumper *dumper)
{
    if (!(dumper->flags & JSON_COMPACT))
        write_indented("\n", 1, dumper);
}

/* Releases `value`. */
static void write_value(struct dumper *dumper, json_t *value)
{
    json_dump_callback(value, write_indented, dumper, dumper->flags | JSON_ENCODE_ANY);
    json_decref(value);
}

static void write_table(struct dumper *dumper, const struct table *table)
{
    struct row_reader reader = {.table = table};

    dumper->depth++;
    while (row_next(&reader)) {
        write_mark(dumper, reader.count == 1 ? "[" : ",");
        break_line(dumper);
        write_value(dumper, row_object(&reader));
    }
    row_reader_free(&reader);
    dumper->depth--;
    break_line(dumper);
    write_mark(dumper, "]");
}

static void write_member(struct dumper *dumper, json_t *value);

static void write_object(struct dumper *dumper, json_t *object)
{
    const char *key, *mark = "{";
    json_t *member;

    dumper->depth++;
    json_object_foreach (object, key, member) {
        write_mark(dumper, mark);
        mark = ",";
        break_line(dumper);
        write_value(dumper, json_string(key));
        write_mark(dumper, dumper->flags & JSON_COMPACT ? ":" : ": ");
        write_member(dumper, member);
    }
    dumper->depth--;
    break_line(dumper);
    write_mark(dumper, "}");
}

static void write_member(struct dumper *dumper, json_t *value)
{
    const struct table *table = NULL;

    EACH (part, dumper->report->parts)
        if (part->table != NULL && part->table->rows == value)
            table = part->table;
    if (table != NULL && table_row_count(table) > 0)
        write_table(dumper, table);
    else if (json_object_size(value) > 0)
        write_object(dumper, value);
    else
        write_value(dumper, json_incref(value));
}

void report_dump_json(struct report *report, size_t flags, json_dump_callback_t write, void *data)
{
    write_object(&(struct dumper){report, flags, write, data, 0}, outline(report));
}

static int write_to_file(const char *bytes, size_t size, void *file)
{
    fwrite_unlocked(bytes, 1, size, file);
    return 0;
}

void report_print_json(struct report *report, FILE *out)
{
    report_dump_json(report, JSON_INDENT(1) | JSON_REAL_PRECISION(PRINTED_DIGITS), write_to_file,
                     out);
    fputc('\n', out);
}
