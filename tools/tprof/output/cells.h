/* Cells and notes that several commands make from a trace. */
#ifndef TPROF_OUTPUT_CELLS_H
#define TPROF_OUTPUT_CELLS_H
#include "tools/tprof/diagnosis/waits/waits.h"
#include "tools/tprof/output/report.h"

/* In seconds. */
json_t *cell_ticks(const struct trace *trace, double ticks);
/* Its name, or null for NONE. */
json_t *cell_function(const struct trace *trace, uint32_t function);
/* An array of names, outermost first. */
json_t *cell_path(const struct trace *trace, uint32_t path);

/* Whether any function of the program was instrumented. */
bool has_own_functions(const struct trace *trace);

/* Points to tprof hotspots if the result has samples but no functions of the program's own. */
void note_samples(struct report *report, struct trace *trace);

/* Says what a diagnosis could not work out. */
void note_incomplete_waits(struct report *report, const struct trace *trace,
                           const struct waits *diagnosis);

#endif
