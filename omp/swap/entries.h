/* What the files share that define libgomp's entry points. After a swap these come before
 * libomp's.
 *
 * Many pass on the construct's site. libomp often does not know it, and a return address is wrong
 * after a tail call. But the function that GCC outlines for a construct starts at the construct's
 * pragma. */
#ifndef TPROF_OMP_SWAP_ENTRIES_H
#define TPROF_OMP_SWAP_ENTRIES_H
#include "omp/gomp.h"
#include "omp/next.h"

typedef void body_function(void *data);

/* A site is a return address, and so stands for the byte before it. */
#define START_OF(function) ((const char *)(function) + 1)

/* Makes a call of libomp, and passes `site` to the first OMPT callback on this thread. */
#define AT_SITE(site, call)                                                                        \
    do {                                                                                           \
        tprof_omp_site = site;                                                                     \
        call;                                                                                      \
        tprof_omp_site = NULL;                                                                     \
    } while (0)

/* Makes a call of libomp that is part of a wait for dependences. */
#define AS_STAND_IN(call)                                                                          \
    do {                                                                                           \
        tprof_omp_is_stand_in = true;                                                              \
        call;                                                                                      \
        tprof_omp_is_stand_in = false;                                                             \
    } while (0)

#endif
