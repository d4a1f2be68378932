/* tprof diff: what changed between two runs. */
#ifndef TPROF_DIAGNOSIS_DIFF_H
#define TPROF_DIAGNOSIS_DIFF_H
#include "tools/tprof/cli/command.h"

/* Opens the call's two operands as call_open does, and gives both the same span of time. */
int open_to_compare(const struct call *call, struct trace **before, struct trace **after);

/* Fills `report` with what tprof diff prints. Returns the change of the elapsed time as a fraction
 * of the time before. */
double report_diff(struct report *report, struct trace *before, struct trace *after);

#endif
