/* tprof diff: what changed between two runs. */
#ifndef TPROF_DIAGNOSIS_DIFF_H
#define TPROF_DIAGNOSIS_DIFF_H
#include "tools/tprof/cli/command.h"

/* Fills `report` with what tprof diff prints. Returns the change of the elapsed time as a fraction
 * of the time before. */
double report_diff(struct report *report, struct trace *before, struct trace *after);

#endif
