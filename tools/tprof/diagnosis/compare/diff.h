/* tprof diff: what changed between two runs, or between two sets of repeated runs. */
#ifndef TPROF_DIAGNOSIS_COMPARE_DIFF_H
#define TPROF_DIAGNOSIS_COMPARE_DIFF_H
#include "tools/tprof/cli/command.h"
#include "tools/tprof/diagnosis/compare/changes.h"

/* Opens the call's two operands as call_open does, and gives both the same span of time. */
int open_to_compare(const struct call *call, struct trace **before, struct trace **after);

/* Fills `report` with what tprof diff prints for two runs. */
void report_diff(struct report *report, struct trace *before, struct trace *after);

/* The change of the mean elapsed time, as fractions of the time before. */
struct elapsed_change {
    double change;
    double noise; /* NAN without repeated runs */
};

/* The same for any number of runs. `before` and `after` are the first trace of each side. */
struct elapsed_change report_sides(struct report *report, const struct sides *sides,
                                   struct trace *before, struct trace *after);

#endif
