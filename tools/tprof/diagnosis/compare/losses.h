/* The table of tprof scale that splits the time which each layout loses against perfect scaling. */
#ifndef TPROF_DIAGNOSIS_COMPARE_LOSSES_H
#define TPROF_DIAGNOSIS_COMPARE_LOSSES_H
#include "tools/tprof/diagnosis/compare/study.h"

void report_losses(struct report *report, const struct study *study);

#endif
