/* What libtrace-omp and libtrace-gomp, which is loaded only after a swap, ask of each other. */
#ifndef TPROF_OMP_GOMP_H
#define TPROF_OMP_GOMP_H
#include "libtrace/adapter.h"

/* In libtrace-omp: if it is not NULL, the place in the program of the construct that libomp is
 * about to report on this thread, as a return address. Whoever uses it clears it. */
TPROF_EXPORT extern TPROF_THREAD_LOCAL const void *tprof_omp_site;

/* In libtrace-omp: what OMPT would say of a lock that libomp does not see. */
TPROF_EXPORT void tprof_omp_lock_asked(void);
TPROF_EXPORT void tprof_omp_lock_acquired(const void *lock, const void *site);
TPROF_EXPORT void tprof_omp_lock_released(const void *lock);

/* In libtrace-gomp: call these before and after libomp reads its settings. */
TPROF_EXPORT void tprof_gomp_settings_begin(void);
TPROF_EXPORT void tprof_gomp_settings_end(void);

#endif
