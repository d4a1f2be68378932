/* Communicators. Each member works out a communicator's identity alone: from its parent, its place
 * among the parent's children and its members. */
#ifndef TPROF_MPI_COMM_H
#define TPROF_MPI_COMM_H
#include "mpi/call.h"
#include "mpi/group.h"
#include "mpi/world.h"

struct comm {
    struct entry entry;
    uint64_t identity;
    uint32_t id; /* in the space TPROF_ID_COMM */
    uint32_t rank;
    const struct group *group;
    const struct group *peers;      /* the remote group of an inter-communicator, else `group` */
    uint32_t children, collectives; /* how many it has had */
};

struct comm *comm_look_up(MPI_Comm handle);

/* NULL if nothing is recorded on `handle`: it is invalid or reaches outside MPI_COMM_WORLD, or
 * the world is not tracked. The result holds until the program frees the communicator. */
static inline struct comm *comm_find(MPI_Comm handle)
{
    if (!world.is_tracked)
        return NULL;
    return handle == MPI_COMM_WORLD ? world.comm : comm_look_up(handle);
}

/* An identity for the next thing that all members of `comm` make together. */
uint64_t comm_next_child(struct comm *comm);

void comms_begin(void);

/* Begins the collective on `parent` in which a communicator is made. */
void creation_begin(struct call *call, MPI_Comm parent);
/* All members of `parent` made it; `made` may be MPI_COMM_NULL. */
void comm_derived(const struct call *call, MPI_Comm parent, MPI_Comm made);
void comm_duplicated(const struct call *call, MPI_Comm parent, MPI_Comm made);
void duplicate_posted(struct call *call, MPI_Comm parent, MPI_Comm made, MPI_Request *request);
/* Only its own members made it, and all gave `tag`. */
void comm_gathered(struct call *call, MPI_Comm parent, uint64_t tag, MPI_Comm made);
/* Two groups made it, each from a communicator of its own. */
void comm_connected(const struct call *call, MPI_Comm made);

/* The communicator is forgotten before MPI frees it, since another thread may get its handle. */
struct comm *destruction_begin(struct call *call, const MPI_Comm *handle);
void destruction_end(struct comm *comm, int result);

void comm_named(MPI_Comm handle, const char *name);
uint64_t text_hash(const char *text);

#endif
