/* The state of MPI_COMM_WORLD, which the adapter tracks from MPI_Init to MPI_Finalize. */
#ifndef TPROF_MPI_WORLD_H
#define TPROF_MPI_WORLD_H
#include "mpi/functions.h"

#include <stdbool.h>

extern struct world {
    /* This is false before MPI_Init and after MPI_Finalize, in a rank that is not recorded, and in
     * a forked process. No tables are kept then, and a call has at most its entry and exit. */
    bool is_tracked;
    bool is_forked;           /* this is a child of the rank */
    bool has_exchange_status; /* the library says what an MPI_Isendrecv has received */
    MPI_Group group;
    struct comm *comm; /* NULL if there are only sessions */
} world;

void world_begin(void);
void world_end(void);

/* A program that never calls MPI_Init has the world of its first session. */
void session_begin(MPI_Session session);
void session_end(void);

#endif
