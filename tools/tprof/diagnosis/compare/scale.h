/* tprof scale: how a program's time changes with its ranks and threads, and what stops it. */
#ifndef TPROF_DIAGNOSIS_COMPARE_SCALE_H
#define TPROF_DIAGNOSIS_COMPARE_SCALE_H
#include "tools/tprof/diagnosis/compare/measured_run.h"

#define SCALE_NEEDS_RESULTS "name two results or more: tprof scale RESULT RESULT..."

typedef ARRAY(struct measured_run) measured_runs;

void measured_runs_free(measured_runs *runs);

/* Fills `report` with what tprof scale prints for the runs, and sorts them. Returns the texts of
 * its columns, to free after the report. */
struct words *report_scale(struct report *report, measured_runs *runs, bool is_weak);

#endif
