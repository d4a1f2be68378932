/* Cells of a report that show something of a trace. */
#ifndef TPROF_OUTPUT_CELLS_H
#define TPROF_OUTPUT_CELLS_H
#include "tools/tprof/output/report.h"
#include "tools/tprof/reader/paths.h"

/* A time, which the cell holds in seconds. */
json_t *cell_ticks(const struct trace *trace, double ticks);
/* The function's name, or null for NONE. */
json_t *cell_function(const struct trace *trace, uint32_t function);
/* For a column that only text shows: blanks, a function's name, and more text. A name that is too
 * long for a line has "..." for its template arguments. */
json_t *cell_label(int indent, const char *name, const char *after);
/* An array of names, outermost first. */
json_t *cell_path(const struct trace *trace, uint32_t path);

#endif
