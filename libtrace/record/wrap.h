/* Reaching the C library's own definition of a function that the recorder wraps. */
#ifndef TPROF_RECORD_WRAP_H
#define TPROF_RECORD_WRAP_H
#include "common/base/next_function.h"

#include <errno.h>
#include <stddef.h>

/* The definition that comes after the recorder's. The file must have DECLARE_REAL(name). */
#define REAL(name)                                                                                 \
    (real_##name != NULL ? real_##name : (__typeof__(name) *)next_function(#name, NULL))

/* Looks the definition up at load time, since dlsym is not safe in a signal handler or in the child
 * of vfork. */
#define DECLARE_REAL(name)                                                                         \
    static __typeof__(name) *real_##name;                                                          \
    __attribute__((constructor)) static void find_real_##name(void)                                \
    {                                                                                              \
        int saved = errno;                                                                         \
                                                                                                   \
        real_##name = REAL(name);                                                                  \
        errno = saved;                                                                             \
    }

#endif
