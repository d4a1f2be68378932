/* What recording cost the run. */
#ifndef TPROF_DIAGNOSIS_INFO_COST_H
#define TPROF_DIAGNOSIS_INFO_COST_H
#include "tools/tprof/output/report.h"
#include "tools/tprof/reader/trace.h"

/* Adds the cost, and a warning if it is high. The events must have been read. */
void report_cost(struct report *report, struct trace *trace, double elapsed);

#endif
