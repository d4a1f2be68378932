/* The interface between libtrace-omp and libtrace-gomp. The second is loaded only after the swap
 * from libgomp to libomp, which omp/swap/swap.h explains. */
#ifndef TPROF_OMP_GOMP_H
#define TPROF_OMP_GOMP_H
#include "libtrace/adapter.h"

/* libtrace-omp defines this. Unless it is NULL, it is the site of the construct that libomp is
 * about to report on this thread, as a return address. Whoever uses it clears it. */
TPROF_EXPORT extern TPROF_THREAD_LOCAL const void *tprof_omp_site;
/* The same kind of variable. It says that the task or the taskgroup wait that libomp is about to
 * report is not the program's, but stands in for a wait for dependences. */
TPROF_EXPORT extern TPROF_THREAD_LOCAL bool tprof_omp_is_stand_in;

/* libtrace-gomp serves locks and loops itself, so libomp does not see them. libtrace-omp defines
 * the functions below, which stand in for OMPT's callbacks. */

enum exclusion {
    EXCLUSION_CRITICAL,
    EXCLUSION_ORDERED,
    EXCLUSION_ATOMIC,
    EXCLUSION_LOCK, /* a lock routine */
};

/* The thread has got the lock at once. */
TPROF_EXPORT void tprof_omp_lock_taken(enum exclusion kind, const void *lock, const void *site);
/* Call these before and after a thread waits for a lock. */
TPROF_EXPORT void tprof_omp_lock_wait_begin(enum exclusion kind, const void *site);
TPROF_EXPORT void tprof_omp_lock_wait_end(enum exclusion kind, const void *lock, const void *site);
TPROF_EXPORT void tprof_omp_lock_released(enum exclusion kind, const void *lock);

enum work {
    WORK_LOOP,
    WORK_SECTIONS,
    WORK_TASKLOOP,
};

TPROF_EXPORT void tprof_omp_work_begin(enum work kind, const void *site);
TPROF_EXPORT void tprof_omp_work_end(enum work kind);

/* libtrace-gomp defines these. Call them before and after libomp reads its settings. */
TPROF_EXPORT void tprof_gomp_settings_begin(void);
TPROF_EXPORT void tprof_gomp_settings_end(void);

#endif
