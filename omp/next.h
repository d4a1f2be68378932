/* Helps a wrapper to find the function that it stands in for, and its own caller. */
#ifndef TPROF_OMP_NEXT_H
#define TPROF_OMP_NEXT_H
#include "common/base/next_function.h"

#include <stdatomic.h>

/* Looks `name` up once and keeps it in `*known`. */
static inline void *find_next(void *_Atomic *known, const char *name)
{
    void *function = atomic_load_explicit(known, memory_order_relaxed);

    if (function == NULL) {
        function = next_function(name, NULL);
        atomic_store_explicit(known, function, memory_order_relaxed);
    }
    return function;
}

/* The next definition of a declared function. It is looked up on first use, since a wrapper may be
 * called before any constructor. */
#define NEXT(function)                                                                             \
    ({                                                                                             \
        static void *_Atomic known;                                                                \
        (__typeof__(&(function)))find_next(&known, #function);                                     \
    })

/* The return address of the wrapper in which this macro is written. */
#define CALLER __builtin_return_address(0)

#endif
