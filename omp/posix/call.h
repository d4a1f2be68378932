/* Records the entry and exit of a POSIX thread call, for threads.c and locks.c. */
#ifndef TPROF_OMP_CALL_H
#define TPROF_OMP_CALL_H
#include "libtrace/adapter.h"

#include <stdatomic.h>

/* Each wrapper keeps one of these in a static variable. */
struct wrapped_function {
    const char *name;
    enum tprof_role role;
    _Atomic uint32_t region;
};

struct posix_call {
    struct tprof_thread *thread; /* NULL if the call is not recorded */
    uint32_t region;             /* TPROF_NO_REGION during a pause */
};

/* Returns this thread's location if the call is the program's own and `collector` is on, and else
 * NULL. */
static inline struct tprof_thread *program_thread(enum tprof_collector collector)
{
    return tprof_mpi_context == TPROF_OUTSIDE_MPI && tprof_collects(collector) ? tprof_thread()
                                                                               : NULL;
}

static inline struct posix_call call_begin(struct tprof_thread *thread,
                                           struct wrapped_function *function, const void *site)
{
    if (thread == NULL)
        return (struct posix_call){0};
    if (function->region == TPROF_NO_REGION)
        function->region = tprof_region(function->name, TPROF_PARADIGM_PTHREAD, function->role);
    if (tprof_call_begin(function->region, site) != NULL)
        return (struct posix_call){thread, function->region};
    tprof_stamp(thread);
    return (struct posix_call){thread, TPROF_NO_REGION};
}

/* The caller first stamps the time, and adds the records that belong inside the call. */
static inline void call_leave(struct posix_call call)
{
    if (call.region != TPROF_NO_REGION)
        tprof_leave(call.thread, call.region);
}

#endif
