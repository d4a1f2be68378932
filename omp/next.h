/* Helps a wrapper to find the function that it stands in for, and its own caller. */
#ifndef TPROF_OMP_NEXT_H
#define TPROF_OMP_NEXT_H
#include <dlfcn.h>
#include <stdatomic.h>
#include <stddef.h>

/* Looks `name` up once and keeps it in `*known`. The symbol version `version` is preferred, unless
 * it is NULL or does not exist. */
static inline void *find_next(void *_Atomic *known, const char *name, const char *version)
{
    void *function = atomic_load_explicit(known, memory_order_relaxed);

    if (function != NULL)
        return function;
    if (version != NULL)
        function = dlvsym(RTLD_NEXT, name, version);
    if (function == NULL)
        function = dlsym(RTLD_NEXT, name);
    atomic_store_explicit(known, function, memory_order_relaxed);
    return function;
}

/* The next definition of a declared function. It is looked up on first use, since a wrapper may be
 * called before any constructor. */
#define NEXT_VERSION(function, version)                                                            \
    ({                                                                                             \
        static void *_Atomic known;                                                                \
        (__typeof__(&(function)))find_next(&known, #function, version);                            \
    })
#define NEXT(function) NEXT_VERSION(function, NULL)

/* The return address of the wrapper in which this macro is written. */
#define CALLER __builtin_return_address(0)

#endif
