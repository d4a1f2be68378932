/* Building a report. */
#include "tools/tprof/output/parts.h"
#include "tools/tprof/output/rows.h"
#include "tools/tprof/reader/safe_text.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

json_t *cell_text(const char *text)
{
    if (text == NULL)
        return json_null();

    char *safe = safe_text(text);
    json_t *cell = json_string_nocheck(safe);

    free(safe);
    return cell;
}

json_t *cell_format(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = safe_format(format, arguments);
    va_end(arguments);

    json_t *cell = json_string_nocheck(text);

    free(text);
    return cell;
}

json_t *cell_id(uint32_t id)
{
    return id == UINT32_MAX ? json_null() : json_integer(id);
}

json_t *cell_count(uint64_t count)
{
    return count <= INT64_MAX ? json_integer((json_int_t)count) : json_real((double)count);
}

json_t *cell_number(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}

static char *copy_or_null(const char *text)
{
    return text != NULL ? safe_text(text) : NULL;
}

struct report *report_new(void)
{
    struct report *report = xcalloc(1, sizeof *report);

    report->json = json_object();
    report->notes = json_array();
    return report;
}

static void free_table(struct table *table)
{
    free(table->key);
    free(table->title);
    free(table->columns.items);
    row_store_free(table->store);
    json_decref(table->rows);
    free(table);
}

void report_free(struct report *report)
{
    EACH (part, report->parts) {
        free(part->key);
        free(part->text);
        free(part->remark);
        json_decref(part->value);
        if (part->table != NULL)
            free_table(part->table);
    }
    free(report->parts.items);
    json_decref(report->json);
    json_decref(report->notes);
    intern_free(&report->texts);
    free(report);
}

struct table *report_table(struct report *report, const char *key, const char *title,
                           const struct column *columns)
{
    struct table *table = xcalloc(1, sizeof *table);

    table->key = copy_or_null(key);
    table->title = copy_or_null(title);
    table->store = row_store_new(&report->texts);
    table->rows = json_array();
    for (; columns->key != NULL || columns->title != NULL; columns++)
        table_add_column(table, *columns);
    *ARRAY_ADD(report->parts) = (struct part){.kind = PART_TABLE, .table = table};
    return table;
}

void table_add_column(struct table *table, struct column column)
{
    *ARRAY_ADD(table->columns) = column;
}

void report_set(struct report *report, const char *key, json_t *value)
{
    json_t *object = report->json;

    for (const char *dot; (dot = strchr(key, '.')) != NULL; key = dot + 1) {
        char *name = xasprintf("%.*s", (int)(dot - key), key);

        if (json_object_get(object, name) == NULL)
            json_object_set_new(object, name, json_object());
        object = json_object_get(object, name);
        free(name);
    }
    json_object_set_new(object, key, value);
}

void report_fact(struct report *report, const char *key, const char *title, enum unit unit,
                 json_t *value, const char *remark)
{
    *ARRAY_ADD(report->parts) = (struct part){
        PART_FACT, copy_or_null(key), copy_or_null(title), copy_or_null(remark), unit, value, NULL};
    if (key != NULL)
        report_set(report, key, json_incref(value));
}

void report_prefer_facts(struct report *report)
{
    report->prefers_facts = true;
}

void report_heading(struct report *report, const char *title)
{
    *ARRAY_ADD(report->parts) = (struct part){.kind = PART_HEADING, .text = safe_text(title)};
}

void report_paragraph(struct report *report, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    *ARRAY_ADD(report->parts) =
        (struct part){.kind = PART_PARAGRAPH, .text = safe_format(format, arguments)};
    va_end(arguments);
}

void report_drawing(struct report *report, const char *lines)
{
    *ARRAY_ADD(report->parts) = (struct part){.kind = PART_DRAWING, .text = xstrdup(lines)};
}

bool report_note(struct report *report, const char *format, ...)
{
    va_list arguments;
    bool known = false;

    va_start(arguments, format);
    char *text = safe_format(format, arguments);
    va_end(arguments);

    for (size_t i = 0; i < json_array_size(report->notes); i++)
        known |= strcmp(json_string_value(json_array_get(report->notes, i)), text) == 0;
    if (!known)
        json_array_append_new(report->notes, json_string_nocheck(text));
    free(text);
    return !known;
}

void report_mark_estimated(struct report *report)
{
    if (json_object_get(report->json, "estimated") == NULL)
        report_fact(report, "estimated", NULL, UNIT_FLAG, json_true(), NULL);
}

void report_print_notes(const struct report *report, const char *prefix, FILE *out)
{
    for (size_t i = 0; i < json_array_size(report->notes); i++)
        fprintf(out, "%s%s\n", prefix, json_string_value(json_array_get(report->notes, i)));
}
