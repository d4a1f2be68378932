/* Records collective operations: blocking, non-blocking and persistent ones. */
#ifndef TPROF_MPI_COLLECTIVE_H
#define TPROF_MPI_COLLECTIVE_H
#include "common/base/compiler.h"
#include "mpi/comm.h"

#include <limits.h>

/* These stand in place of the root for an operation that has none. */
#define NO_ROOT INT_MIN
#define NEIGHBOURS (INT_MIN + 1)

#define NO_VOLUME ((struct spool_volume){0, 0})

struct collective {
    struct comm *comm; /* NULL if nothing is recorded */
    int root;          /* as the program gave it */
    struct spool_collective record;
};

/* Describes the next collective on `handle`, and gives it that communicator's next number. */
struct collective collective_on(MPI_Comm handle, enum spool_operation operation, int root);

/* Records the beginning of a blocking collective. call_end records its end, with the bytes that
 * collective_end gave, or else with none. */
void collective_begin(struct mpi_call *call, const struct collective *collective);

static inline void collective_end(struct mpi_call *call, struct spool_volume volume)
{
    call->volume = volume;
}

void collective_not_recorded(struct mpi_call *call, const struct collective *collective,
                             int result);

/* Call this after any form of a collective, whatever its result. One that MPI has refused leaves no
 * record and gives its number back. */
static inline void collective_returned(struct mpi_call *call, const struct collective *collective,
                                       int result)
{
    if (UNLIKELY(result != MPI_SUCCESS || call->thread == NULL) && collective->comm != NULL)
        collective_not_recorded(call, collective, result);
}

/* These two are for a non-blocking and for a persistent collective. */
void collective_posted(const struct mpi_call *call, const struct collective *collective,
                       struct spool_volume volume, const MPI_Request *request);
void collective_prepared(const struct mpi_call *call, const struct collective *collective,
                         struct spool_volume volume, const MPI_Request *request);

#endif
