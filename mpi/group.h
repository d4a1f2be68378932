/* Groups, which are ordered sets of world ranks, stored as runs of ranks with a constant stride.
 * Each distinct group is stored once, and never freed. A member from beyond MPI_COMM_WORLD is
 * stored as SPOOL_MPI_NONE, and a group that has one is not defined in the spool. */
#ifndef TPROF_MPI_GROUP_H
#define TPROF_MPI_GROUP_H
#include "common/format/mpi.h"
#include "mpi/functions.h"
#include "mpi/table.h"

struct group {
    struct table_entry entry; /* its key is the group's identity */
    /* The group of its members within the world: usually itself, and NULL if there are none. */
    const struct group *inside;
    uint32_t id, size;
    uint32_t run_count;
    uint32_t *starts; /* the rank in the group at which each run begins */
    struct spool_rank_run runs[];
};

/* Returns NULL if memory has run out. */
const struct group *group_of(MPI_Group handle);
const struct group *group_of_first(MPI_Group handle, int size); /* of its first members only */
/* The same for a group that the program holds and may pass again and again. MPI is asked only the
 * first time, so group_forget must be called before the program frees the handle. */
const struct group *group_remembered(MPI_Group handle);
void group_forget(const MPI_Group *handle);

/* The world rank of the member `rank`, or SPOOL_MPI_NONE if it has none, as for MPI_PROC_NULL. */
static inline uint32_t group_member(const struct group *group, int rank)
{
    uint32_t low = 0, high = group->run_count;

    if (rank < 0 || (uint32_t)rank >= group->size)
        return SPOOL_MPI_NONE;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;

        if (group->starts[middle] <= (uint32_t)rank)
            low = middle;
        else
            high = middle;
    }
    return group->runs[low].first + (rank - group->starts[low]) * group->runs[low].stride;
}

#endif
