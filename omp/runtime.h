/* Keeps track of which OpenMP runtime is observed, and tells the user about one that is not. */
#ifndef TPROF_OMP_RUNTIME_H
#define TPROF_OMP_RUNTIME_H
#include "omp/objects.h"

/* Says that the runtime which holds `code` reports through OMPT. */
void runtime_observe(const void *code, const char *version);
/* Tells the user why a runtime that offered to report was turned down. `reason` is a literal. */
void runtime_decline(const char *reason);

extern struct loaded_object observed_runtime;
/* libtrace-gomp, which is a part of the runtime after a swap. Otherwise it holds nothing. */
extern struct loaded_object swap_library;

static inline bool runtime_is_observed(void)
{
    return observed_runtime.end != 0;
}

/* Whether `address` lies in the observed runtime. It is exported for libtrace-locks. */
__attribute__((visibility("default"))) bool tprof_omp_is_runtime(const void *address);

/* Notes in the result which runtime is used, and which of the program's constructs it does not
 * report. Call it before the first construct is recorded. */
void runtime_report_use(void);

/* Notes that recording has resumed within a parallel region that is not recorded. */
void runtime_report_paused_fork(void);

/* Tells the user if a new thread belongs to an OpenMP runtime. Call it for each thread that does
 * not belong to the observed one. */
void runtime_check_thread(const void *start_routine);

#endif
