/* A report as text for a terminal. */
#include "tools/tprof/output/parts.h"
#include "tools/tprof/output/rows.h"
#include "tools/tprof/output/terminal.h"

#include <string.h>

/* A longer text sticks out of its column, and the rest of its row goes on the next line. */
#define MAX_COLUMN_WIDTH 60
#define GAP 2

struct printer {
    FILE *out;
    long top;
    bool bold;
    bool needs_gap; /* before the next block */
    int item_indent;
};

static int width_of(const char *text)
{
    int width = 0;

    for (; *text != '\0'; text++)
        width += (*text & 0xc0) != 0x80;
    return width;
}

static void start_block(struct printer *printer)
{
    if (printer->needs_gap)
        fputc('\n', printer->out);
    printer->needs_gap = true;
}

static void print_heading(struct printer *printer, const char *title)
{
    start_block(printer);
    fprintf(printer->out, printer->bold ? "\033[1m%s\033[0m\n" : "%s\n", title);
    printer->needs_gap = false;
}

struct shown_column {
    size_t index;
    int width;
    bool left;
};

struct shown_columns {
    struct shown_column *items;
    size_t count, capacity;
};

/* Without `cells`, gives the column's title. */
static char *text_at(const struct table *table, const json_t *cells, size_t column)
{
    if (cells == NULL)
        return xstrdup(table->columns.items[column].title);
    return cell_in_words(json_array_get(cells, column), table->columns.items[column].unit);
}

static void widen(struct shown_columns shown, const struct table *table, const json_t *cells)
{
    EACH (column, shown) {
        char *text = text_at(table, cells, column->index);

        if (width_of(text) > column->width && width_of(text) <= MAX_COLUMN_WIDTH)
            column->width = width_of(text);
        free(text);
    }
}

static struct shown_columns lay_out(const struct table *table, size_t rows)
{
    struct row_reader reader = {.table = table};
    struct shown_columns shown = {0};

    for (size_t i = 0; i < table->columns.count; i++) {
        size_t index = (i + table->name_last) % table->columns.count;
        enum unit unit = table->columns.items[index].unit;

        if (table->columns.items[index].title != NULL)
            *ARRAY_ADD(shown) =
                (struct shown_column){index, 0, unit == UNIT_TEXT || unit == UNIT_PATH};
    }
    widen(shown, table, NULL);
    while (reader.count < rows && row_next(&reader))
        widen(shown, table, reader.cells);
    row_reader_free(&reader);
    return shown;
}

static void print_row(FILE *out, const struct table *table, struct shown_columns shown,
                      const json_t *cells)
{
    int printed = 0, edge = 0; /* where the line and the last column end */

    EACH (column, shown) {
        char *text = text_at(table, cells, column->index);
        int width = width_of(text), start = edge + GAP;

        if (!column->left && width < column->width)
            start += column->width - width;
        if (*text != '\0') {
            if (printed + GAP > start) {
                fputc('\n', out);
                printed = 0;
            }
            fprintf(out, "%*s%s", start - printed, "", text);
            printed = start + width;
        }
        edge += GAP + column->width;
        free(text);
    }
    fputc('\n', out);
}

static void print_table(struct printer *printer, const struct table *table)
{
    size_t all = table_row_count(table);
    size_t limit = printer->top >= 0 ? (size_t)printer->top : table->text_rows;
    size_t rows = limit > 0 && limit < all ? limit : all;

    if (table->not_in_text || (all == 0 && table->if_empty == NULL))
        return;
    if (table->title != NULL)
        print_heading(printer, table->title);
    start_block(printer);
    if (all == 0) {
        fputs("  ", printer->out);
        print_wrapped(printer->out, table->if_empty, 2, 2);
        return;
    }

    struct shown_columns shown = lay_out(table, rows);
    struct row_reader reader = {.table = table};

    print_row(printer->out, table, shown, NULL);
    while (reader.count < rows && row_next(&reader))
        print_row(printer->out, table, shown, reader.cells);
    row_reader_free(&reader);
    if (rows < all)
        fprintf(printer->out, "  ... and %s more; --top 0 shows all\n",
                in_words(UNIT_COUNT, (double)(all - rows)).text);
    free(shown.items);
}

/* Prints the facts from `first` on as one block, and returns the last of them. */
static const struct part *print_facts(struct printer *printer, const struct part *first,
                                      const struct part *end)
{
    const struct part *fact;
    int titles = 0;

    for (fact = first; fact < end && fact->kind == PART_FACT; fact++)
        if (fact->text != NULL && width_of(fact->text) > titles)
            titles = width_of(fact->text);
    end = fact;
    if (titles > 0)
        start_block(printer);
    for (fact = first; fact < end; fact++) {
        if (fact->text == NULL)
            continue;

        char *value = cell_in_words(fact->value, fact->unit);

        fprintf(printer->out, "  %s%*s  ", fact->text, titles - width_of(fact->text), "");
        if (fact->remark != NULL)
            fprintf(printer->out, "%-10s %s\n", value, fact->remark);
        else
            fprintf(printer->out, "%s\n", value);
        free(value);
    }
    return end - 1;
}

static void print_prose(struct printer *printer, const struct part *part)
{
    int indent = (int)strspn(part->text, " "),
        digits = (int)strspn(part->text + indent, "0123456789");
    bool is_item = digits > 0 && strncmp(part->text + indent + digits, ". ", 2) == 0;

    /* What is indented as far as a numbered item's text belongs to that item. */
    if (indent == 0 || indent != printer->item_indent)
        start_block(printer);
    printer->item_indent = is_item ? indent + digits + 2 : 0;
    if (part->kind == PART_DRAWING) {
        fputs(part->text, printer->out);
    } else {
        fprintf(printer->out, "%*s", indent, "");
        print_wrapped(printer->out, part->text + indent, indent,
                      is_item ? printer->item_indent : indent);
    }
}

static void print_notes(struct printer *printer, const json_t *notes)
{
    static const char WARNING[] = "Warning: ";

    if (json_array_size(notes) > 0)
        start_block(printer);
    for (size_t i = 0; i < json_array_size(notes); i++) {
        const char *note = json_string_value(json_array_get(notes, i));

        fprintf(printer->out, "%s%s\n",
                strncmp(note, WARNING, strlen(WARNING)) == 0 ? "" : "Note: ", note);
    }
}

void report_print_text(const struct report *report, long top, FILE *out)
{
    struct printer printer = {out, top, out == stdout && terminal_has_colour(), false, 0};

    for (size_t i = 0; i < report->parts.count; i++) {
        const struct part *parts = report->parts.items, *part = &parts[i];

        if (part->kind == PART_FACT)
            i = print_facts(&printer, part, parts + report->parts.count) - parts;
        else if (part->kind == PART_TABLE)
            print_table(&printer, part->table);
        else if (part->kind == PART_HEADING)
            print_heading(&printer, part->text);
        else
            print_prose(&printer, part);
    }
    print_notes(&printer, report->notes);
}
