/* Helps a wrapper to find the function that it stands in for, and its own caller. */
#ifndef TPROF_OMP_NEXT_H
#define TPROF_OMP_NEXT_H
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

static inline bool in_same_object(const void *one, const void *other)
{
    Dl_info first, second;

    return dladdr(one, &first) != 0 && dladdr(other, &second) != 0 &&
           first.dli_fbase == second.dli_fbase;
}

/* Looks `name` up once and keeps it in `*known`. The symbol version `version` is preferred, unless
 * it is NULL or the next library with that name lacks it, as a sanitizer's does. */
static inline void *find_next(void *_Atomic *known, const char *name, const char *version)
{
    void *function = atomic_load_explicit(known, memory_order_relaxed), *versioned;

    if (function != NULL)
        return function;
    versioned = version != NULL ? dlvsym(RTLD_NEXT, name, version) : NULL;
    function = dlsym(RTLD_NEXT, name);
    if (versioned != NULL && in_same_object(function, versioned))
        function = versioned;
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
