/* Which OpenMP runtime is observed, and telling the user about one that is not. */
#ifndef TPROF_OMP_RUNTIME_H
#define TPROF_OMP_RUNTIME_H
#include "omp/objects.h"

/* Says that the runtime which holds `code` reports through OMPT. */
void runtime_observe(const void *code, const char *version);
/* Says why a runtime that offered to report was turned down. `reason` is a literal. */
void runtime_decline(const char *reason);

extern struct object observed_runtime;

static inline bool runtime_is_observed(void)
{
    return observed_runtime.end != 0;
}

/* For the other libraries of this folder: whether `address` lies in the observed runtime. */
__attribute__((visibility("default"))) bool tprof_omp_is_runtime(const void *address);

/* Call before the first construct is recorded. */
void runtime_is_used(void);

/* Call for a new thread that does not belong to the observed runtime. */
void runtime_check_thread(const void *start_routine);

#endif
