/* Tracks communicators. Each has an identity (identity.h), of which its members are a part. */
#ifndef TPROF_MPI_COMM_H
#define TPROF_MPI_COMM_H
#include "mpi/call.h"
#include "mpi/group.h"
#include "mpi/identity.h"
#include "mpi/world.h"

struct comm {
    struct table_entry entry;
    struct identity identity;
    uint32_t rank;
    const struct group *group;
    const struct group *peers;    /* the remote group of an inter-communicator, else `group` */
    uint64_t ancestors, children; /* how many of each it has had so far */
    bool has_name;
};

struct comm *comm_look_up(MPI_Comm handle);

/* Returns NULL if nothing is recorded on `handle`: it is invalid, all its peers lie beyond
 * MPI_COMM_WORLD, or the world is not tracked. The result is valid until the program frees the
 * communicator. */
static inline struct comm *comm_find(MPI_Comm handle)
{
    if (!world.is_tracked)
        return NULL;
    return handle == MPI_COMM_WORLD ? world.comm : comm_look_up(handle);
}

/* Returns the origin of the next communicator or window that all members of `comm` make. */
struct origin comm_next_child(struct comm *comm);

/* Defines MPI_COMM_WORLD. */
void comms_begin(void);

struct collective;

/* Begins the collective on `parent` in which a communicator is made. */
struct collective comm_creation_begin(struct mpi_call *call, MPI_Comm parent);
/* These three define a communicator that all members of `parent` made together. For comm_derived,
 * `made` may be MPI_COMM_NULL. */
void comm_derived(const struct mpi_call *call, MPI_Comm parent, MPI_Comm made);
void comm_duplicated(const struct mpi_call *call, MPI_Comm parent, MPI_Comm made);
void comm_duplicate_posted(struct mpi_call *call, MPI_Comm parent, MPI_Comm made,
                           MPI_Request *request);
/* Defines a communicator that only its own members made, all of which gave the same `tag`. */
void comm_made_by_members(struct mpi_call *call, MPI_Comm parent, uint64_t tag, MPI_Comm made);
/* Defines an inter-communicator that two groups made, each from a communicator of its own. */
void comm_connected(const struct mpi_call *call, MPI_Comm made);

/* Defines the communicator that stands for a new partitioned request on `handle`, which must be
 * tracked, and returns its id. The n-th such send with one peer and tag matches the n-th such
 * receive and nothing else, so each pair gets a communicator that no other message uses. */
uint32_t comm_for_partitions(MPI_Comm handle, bool is_send, int peer, int tag);

/* The communicator is known until MPI has freed it, since a callback may use it. If another thread
 * gets its handle meanwhile, that newer entry is found first. */
struct collective comm_destruction_begin(struct mpi_call *call, const MPI_Comm *handle);
void comm_destruction_end(struct mpi_call *call, const struct collective *destruction, int result);

void comm_named(MPI_Comm handle, const char *name);
uint64_t text_hash(const char *text);

#endif
