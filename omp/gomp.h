/* The interface between libtrace-omp and libtrace-gomp. The second is loaded only after the swap
 * from libgomp to libomp, which omp/swap/swap.h explains. */
#ifndef TPROF_OMP_GOMP_H
#define TPROF_OMP_GOMP_H
#include "libtrace/adapter.h"

/* libtrace-omp defines this. Unless it is NULL, it is the site of the construct that libomp is
 * about to report on this thread, as a return address. Whoever uses it clears it. */
TPROF_EXPORT extern TPROF_THREAD_LOCAL const void *tprof_omp_site;

/* libtrace-omp defines these. They stand in for OMPT's callbacks for a lock that libomp does not
 * see. */
TPROF_EXPORT void tprof_omp_lock_asked(void);
TPROF_EXPORT void tprof_omp_lock_acquired(const void *lock, const void *site);
TPROF_EXPORT void tprof_omp_lock_released(const void *lock);

/* libtrace-gomp defines these. Call them before and after libomp reads its settings. */
TPROF_EXPORT void tprof_gomp_settings_begin(void);
TPROF_EXPORT void tprof_gomp_settings_end(void);

#endif
