/* How a table keeps its rows. As JSON values a row would take kilobytes, so each is packed into a
 * few bytes for each cell when the next one is added, and is unpacked only while it is printed. */
#ifndef TPROF_OUTPUT_ROWS_H
#define TPROF_OUTPUT_ROWS_H
#include "common/base/intern.h"
#include "tools/tprof/output/report.h"

/* `texts` holds the distinct texts of all tables of a report, and must outlive the store. */
struct row_store *row_store_new(struct intern *texts);
void row_store_free(struct row_store *store);

static inline size_t table_row_count(const struct table *table)
{
    return json_array_size(table->rows);
}

/* Reads a table's rows in order. Start with {table}, and call row_reader_free at the end. */
struct row_reader {
    const struct table *table;
    size_t count, offset; /* the rows and bytes that have been read */
    json_t *cells;        /* of the current row: an array with one for each column */
    json_t *more;         /* what its JSON object has beyond the cells, or JSON's null */
};

/* Moves to the next row. False after the last one. */
bool row_next(struct row_reader *reader);
void row_reader_free(struct row_reader *reader);

/* The current row's cell in the column `key`, or NULL. It lasts until the next row. */
json_t *row_cell(const struct row_reader *reader, const char *key);
/* The current row as JSON shows it, for the caller to release. */
json_t *row_object(const struct row_reader *reader);

#endif
