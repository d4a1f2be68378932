/* The table of tprof scale that names the functions which do not scale. */
#ifndef TPROF_DIAGNOSIS_COMPARE_FUNCTION_LOSSES_H
#define TPROF_DIAGNOSIS_COMPARE_FUNCTION_LOSSES_H
#include "tools/tprof/diagnosis/compare/study.h"

/* The table's columns refer to the returned texts, which the caller frees after the report. */
struct words *report_function_losses(struct report *report, const struct study *study);

#endif
