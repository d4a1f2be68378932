/* What the events and samples say of threads that stand in the program's own code. */
#ifndef TPROF_DIAGNOSIS_HANG_OWN_CODE_H
#define TPROF_DIAGNOSIS_HANG_OWN_CODE_H
#include "tools/tprof/reader/analysis.h"

/* Its result has a double for each process: when it last read or wrote a file, in seconds. */
extern const struct analysis last_io_analysis;

/* For each location, the function of the program in which most of its samples lie since its last
 * progress in MPI, or NONE. The trace owns the array. NULL if there are no samples. */
const uint32_t *last_sampled_functions(struct trace *trace);

#endif
