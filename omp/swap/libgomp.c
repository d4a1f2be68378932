/* The routines that libgomp goes on serving, under their C and Fortran names. None of them depends
 * on which runtime made the calling thread. */
#include "omp/swap/libgomp.h"
#include "omp/gomp.h"

#include <dlfcn.h>

void *from_libgomp(const char *name)
{
    static void *_Atomic libgomp;

    if (libgomp == NULL)
        libgomp = dlopen("libgomp.so.1", RTLD_NOW | RTLD_NOLOAD);
    return dlsym(libgomp, name);
}

#define LIBGOMP(function)                                                                          \
    ({                                                                                             \
        static void *_Atomic known;                                                                \
                                                                                                   \
        if (known == NULL)                                                                         \
            known = from_libgomp(#function);                                                       \
        (__typeof__(&(function)))known;                                                            \
    })

/* With its affinity disabled, libomp counts processors that the program may not use. Its clock is
 * also coarser than libgomp's, and can jump. */
#define QUERY(type, name)                                                                          \
    TPROF_EXPORT type name(void)                                                                   \
    {                                                                                              \
        return LIBGOMP(name)();                                                                    \
    }
QUERY(int, omp_get_num_procs)
QUERY(int, omp_get_num_procs_)
QUERY(double, omp_get_wtime)
QUERY(double, omp_get_wtime_)
QUERY(double, omp_get_wtick)
QUERY(double, omp_get_wtick_)
