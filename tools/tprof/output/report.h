/* What a command has to say, apart from how it is shown: facts, tables and notes, which are
 * rendered as text, JSON or CSV. Every text is copied, and every json_t is taken over. */
#ifndef TPROF_OUTPUT_REPORT_H
#define TPROF_OUTPUT_REPORT_H
#include "common/base/alloc.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* How a value reads in text. JSON and CSV hold the plain value, in seconds, bytes or from 0 to 1.
 */
enum unit {
    UNIT_TEXT,
    UNIT_ID,       /* 1234: a rank or a line */
    UNIT_COUNT,    /* 1,234 */
    UNIT_NUMBER,   /* 1.23 */
    UNIT_SECONDS,  /* 12.3 ms */
    UNIT_CHANGE,   /* +12.3 ms */
    UNIT_BYTES,    /* 1.2 MiB */
    UNIT_RATE,     /* 1.2 MiB/s */
    UNIT_FRACTION, /* 12.3% */
    UNIT_FLAG,     /* yes */
    UNIT_PATH,     /* an array of names: main > solve */
};

/* A list of columns ends with {0}. */
struct column {
    const char *key;   /* in JSON and CSV; NULL for a column that only text shows */
    const char *title; /* in text; NULL for a column that text leaves out */
    enum unit unit;
};

/* Cells. A NULL text, a NAN and an id of UINT32_MAX were not measured: null, or n/a in text. */
json_t *cell_text(const char *text);
json_t *cell_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
json_t *cell_id(uint32_t id);
json_t *cell_count(uint64_t count);
json_t *cell_number(double number);

struct table {
    char *key, *title;
    ARRAY(struct column) columns;
    json_t *rows;            /* an item for each row, which is null once the row is packed */
    struct row_store *store; /* see rows.h */
    /* A command may set these. */
    size_t text_rows;     /* text shows this many rows unless --top says otherwise; 0 for all */
    bool name_last;       /* text shows the first column last, where it may be long */
    bool not_in_json;     /* for data that JSON has in another shape, through report_set */
    bool not_in_text;     /* for data that text draws, or that only programs want */
    const char *if_empty; /* what text says in place of an empty table, or NULL for nothing */
};

struct report *report_new(void);
void report_free(struct report *report);

/* Adds a table. `key` names its array in JSON, and the table for CSV's --table, whose default is
 * the first table, or the facts if there is none or report_prefer_facts was called. */
struct table *report_table(struct report *report, const char *key, const char *title,
                           const struct column *columns);
/* Adds a column that depends on the data, before the first row. Its texts must outlive the table.
 */
void table_add_column(struct table *table, struct column column);

/* Adds a row with one cell for each column. Returns its JSON object, which may be given more until
 * the table's next row is added. */
json_t *table_add(struct table *table, json_t *const *cells, size_t count);
#define TABLE_ADD(table, ...)                                                                      \
    table_add(table, (json_t *const[]){__VA_ARGS__},                                               \
              sizeof((json_t *const[]){__VA_ARGS__}) / sizeof(json_t *))

/* Adds a single value. A key "a.b" is b in the JSON object a. As in a column, `key` or `title` may
 * be NULL. Text shows `remark`, unless it is NULL, after the value. */
void report_fact(struct report *report, const char *key, const char *title, enum unit unit,
                 json_t *value, const char *remark);
void report_prefer_facts(struct report *report);

/* Sets a key of the JSON alone. */
void report_set(struct report *report, const char *key, json_t *value);

/* For text alone: a heading; a paragraph, which is wrapped; lines to print exactly as they are,
 * colours included, such as a heat map. */
void report_heading(struct report *report, const char *title);
void report_paragraph(struct report *report, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void report_drawing(struct report *report, const char *lines);

/* A sentence that every format carries: under the text, in JSON's `notes`, and on standard error
 * beside CSV. A repeated one is dropped, and returns false. */
bool report_note(struct report *report, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Adds the fact `estimated`, unless the report has it. A note or a remark must say which figures
 * are estimates. */
void report_mark_estimated(struct report *report);

/* The report's JSON object, which the report owns. It takes kilobytes for each row of a table. */
json_t *report_json(struct report *report);
/* Hands the same JSON to `write` piece by piece. `flags` has JSON_COMPACT or JSON_INDENT(1). */
void report_dump_json(struct report *report, size_t flags, json_dump_callback_t write, void *data);

/* `top` is the number of rows of each table: 0 for all, or -1 for the table's own choice. */
void report_print_text(const struct report *report, long top, FILE *out);
void report_print_json(struct report *report, FILE *out);
/* Prints the table `key`, or the default for NULL. If there is none, returns the keys to free. */
char *report_print_csv(const struct report *report, const char *key, FILE *out);
void report_print_notes(const struct report *report, const char *prefix, FILE *out);

/* A number as text shows it, for use in sentences: in_words(UNIT_BYTES, 2048).text is "2.00 KiB".
 */
struct words {
    char text[40];
};
struct words in_words(enum unit unit, double value);

/* The ending of a noun after `count`. */
static inline const char *plural(uint32_t count)
{
    return count == 1 ? "" : "s";
}

#endif
