/* Finds out what became of the receives that the program frees while they are active.
 *
 * MPI tells nothing about a freed request. So the adapter keeps the request, and frees it once it
 * has seen it complete. It never waits for one. */
#ifndef TPROF_MPI_FREED_H
#define TPROF_MPI_FREED_H
#include "common/base/compiler.h"
#include "mpi/request.h"

/* Takes over a request that the program frees, if it is an active receive whose start was recorded.
 * If this returns false, the caller must free the request. */
bool freed_keep(struct mpi_call *call, struct passed_request passed);

extern bool has_freed_receives HIDDEN;
__attribute__((cold)) void freed_poll_some(struct mpi_call *call);

/* Looks at a fixed number of the kept requests, and records those that are complete. */
static inline void freed_poll(struct mpi_call *call)
{
    if (UNLIKELY(LOAD(has_freed_receives)) && call->thread != NULL)
        freed_poll_some(call);
}

/* Frees all kept requests. A request holds on to its communicator, so call this before MPI frees
 * one. */
void freed_release(struct mpi_call *call);
/* The same before MPI ends. No request is kept after it. */
void freed_end(struct mpi_call *call);

#endif
