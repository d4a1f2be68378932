/* What the wrappers of POSIX thread calls share. */
#ifndef TPROF_OMP_CALL_H
#define TPROF_OMP_CALL_H
#include "libtrace/adapter.h"

#include <stdatomic.h>

/* A wrapped function. Each wrapper has one, static. */
struct wrapped {
    const char *name;
    enum tprof_role role;
    _Atomic uint32_t region;
};

struct call {
    struct tprof_thread *thread; /* NULL if the call is not recorded */
    uint32_t region;             /* TPROF_NO_REGION during a pause */
};

/* Whether a call is the program's own and wanted. If so, returns this thread's location. */
static inline struct tprof_thread *program_thread(enum tprof_collector collector)
{
    return tprof_mpi_context == TPROF_OUTSIDE_MPI && tprof_collects(collector) ? tprof_thread()
                                                                               : NULL;
}

static inline struct call call_begin(struct tprof_thread *thread, struct wrapped *function,
                                     const void *site)
{
    if (thread == NULL)
        return (struct call){0};
    if (function->region == TPROF_NO_REGION)
        function->region = tprof_region(function->name, TPROF_PARADIGM_PTHREAD, function->role);
    if (tprof_call_begin(function->region, site) != NULL)
        return (struct call){thread, function->region};
    tprof_stamp(thread);
    return (struct call){thread, TPROF_NO_REGION};
}

/* The caller stamps the time, and adds what records belong inside the call. */
static inline void call_leave(struct call call)
{
    if (call.region != TPROF_NO_REGION)
        tprof_leave(call.thread, call.region);
}

#endif
