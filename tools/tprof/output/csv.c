/* One table of a report as CSV. What was not measured is n/a. */
#include "tools/tprof/output/parts.h"
#include "tools/tprof/output/rows.h"

#include <string.h>

static const char FACTS[] = "facts";

/* A spreadsheet would run a text that begins like a formula, so that gets an apostrophe first. */
static void print_field(FILE *out, const char *text)
{
    const char *start = text + strspn(text, " ");
    bool quoted = strpbrk(text, ",;\"") != NULL;

    if (quoted)
        fputc('"', out);
    if (*start != '\0' && strchr("=+-@", *start) != NULL)
        fputc('\'', out);
    for (; *text != '\0'; text++) {
        if (*text == '"')
            fputc('"', out);
        fputc(*text, out);
    }
    if (quoted)
        fputc('"', out);
}

static void print_cell(FILE *out, const json_t *cell, enum unit unit)
{
    if (json_is_number(cell) || json_is_boolean(cell)) {
        json_dumpf(cell, out, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    } else {
        char *text = cell_in_words(cell, unit);

        print_field(out, text);
        free(text);
    }
}

/* Without `cells`, prints the keys. */
static void print_line(FILE *out, const struct table *table, const json_t *cells)
{
    const char *between = "";

    for (size_t i = 0; i < table->columns.count; i++) {
        const struct column *column = &table->columns.items[i];

        if (column->key == NULL)
            continue;
        fputs(between, out);
        between = ",";
        if (cells != NULL)
            print_cell(out, json_array_get(cells, i), column->unit);
        else
            print_field(out, column->key);
    }
    fputc('\n', out);
}

static void print_table(FILE *out, const struct table *table)
{
    struct row_reader reader = {.table = table};

    print_line(out, table, NULL);
    while (row_next(&reader))
        print_line(out, table, reader.cells);
    row_reader_free(&reader);
}

static void print_facts(FILE *out, const struct report *report)
{
    fputs("key,value\n", out);
    EACH (part, report->parts)
        if (part->kind == PART_FACT && part->key != NULL) {
            print_field(out, part->key);
            fputc(',', out);
            print_cell(out, part->value, part->unit);
            fputc('\n', out);
        }
}

static char *list_keys(const struct report *report)
{
    json_t *keys = json_array();

    EACH (part, report->parts)
        if (part->table != NULL && part->table->key != NULL)
            json_array_append_new(keys, cell_text(part->table->key));
    json_array_append_new(keys, cell_text(FACTS));

    char *list = join_cells(keys, ", ");

    json_decref(keys);
    return list;
}

char *report_print_csv(const struct report *report, const char *key, FILE *out)
{
    EACH (part, report->parts) {
        const struct table *table = part->table;

        if (table != NULL && table->key != NULL &&
            (key != NULL ? strcasecmp(key, table->key) == 0 : !report->prefers_facts)) {
            print_table(out, table);
            return NULL;
        }
    }
    if (key != NULL && strcasecmp(key, FACTS) != 0)
        return list_keys(report);
    print_facts(out, report);
    return NULL;
}
