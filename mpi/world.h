/* The time between MPI_Init and MPI_Finalize, in which the adapter keeps its tables. */
#ifndef TPROF_MPI_WORLD_H
#define TPROF_MPI_WORLD_H
#include "mpi/functions.h"

#include <stdbool.h>

extern struct world {
    /* False before and after, in a rank that is not recorded, and in a forked or spawned process.
     * Calls are then regions at most. */
    bool is_tracked;
    MPI_Group group;
    struct comm *comm; /* NULL if there are only sessions */
} world;

void world_begin(void);
void world_end(void);

#if MPI_VERSION >= 4
/* A program that never calls MPI_Init has the world of its first session. */
void session_begin(MPI_Session session);
void session_end(void);
#endif

#endif
