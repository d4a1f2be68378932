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

/* A simple lock of libgomp is one word, which works if it is merely zero and needs no destroying.
 * libomp allocates each, and crashes on one that was never initialised. */
#define SIMPLE_LOCKS(init, destroy, set, test, unset)                                              \
    TPROF_EXPORT void init(void *lock)                                                             \
    {                                                                                              \
        LIBGOMP(init)(lock);                                                                       \
    }                                                                                              \
    TPROF_EXPORT void destroy(void *lock)                                                          \
    {                                                                                              \
        LIBGOMP(destroy)(lock);                                                                    \
    }                                                                                              \
    TPROF_EXPORT void set(void *lock)                                                              \
    {                                                                                              \
        tprof_omp_lock_asked();                                                                    \
        LIBGOMP(set)(lock);                                                                        \
        tprof_omp_lock_acquired(lock, __builtin_return_address(0));                                \
    }                                                                                              \
    TPROF_EXPORT int test(void *lock)                                                              \
    {                                                                                              \
        int is_acquired;                                                                           \
                                                                                                   \
        tprof_omp_lock_asked();                                                                    \
        is_acquired = LIBGOMP(test)(lock);                                                         \
        if (is_acquired)                                                                           \
            tprof_omp_lock_acquired(lock, __builtin_return_address(0));                            \
        return is_acquired;                                                                        \
    }                                                                                              \
    TPROF_EXPORT void unset(void *lock)                                                            \
    {                                                                                              \
        LIBGOMP(unset)(lock);                                                                      \
        tprof_omp_lock_released(lock);                                                             \
    }
SIMPLE_LOCKS(omp_init_lock, omp_destroy_lock, omp_set_lock, omp_test_lock, omp_unset_lock)
SIMPLE_LOCKS(omp_init_lock_, omp_destroy_lock_, omp_set_lock_, omp_test_lock_, omp_unset_lock_)
