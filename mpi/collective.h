/* Collective operations: blocking, non-blocking and persistent. */
#ifndef TPROF_MPI_COLLECTIVE_H
#define TPROF_MPI_COLLECTIVE_H
#include "mpi/comm.h"

#include <limits.h>

/* In place of a root. */
#define NO_ROOT INT_MIN
#define NEIGHBOURS (INT_MIN + 1)

#define NO_VOLUME ((struct spool_volume){0, 0})

struct collective {
    struct comm *comm; /* NULL if nothing is recorded */
    int root;          /* as the program gave it */
    struct spool_collective record;
};

/* Counts the next collective on `handle`. */
struct collective collective_on(MPI_Comm handle, enum spool_operation operation, int root);

/* call_end writes the end, with no bytes unless collective_end gave them. */
void collective_begin(struct call *call, const struct collective *all);

static inline void collective_end(struct call *call, struct spool_volume volume)
{
    call->volume = volume;
}

void collective_posted(const struct call *call, const struct collective *all,
                       struct spool_volume volume, const MPI_Request *request);
void collective_prepared(const struct call *call, const struct collective *all,
                         struct spool_volume volume, const MPI_Request *request);

#endif
