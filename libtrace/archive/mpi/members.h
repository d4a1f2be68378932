/* The members of a group, as a spool stores them. */
#ifndef TPROF_ARCHIVE_MPI_MEMBERS_H
#define TPROF_ARCHIVE_MPI_MEMBERS_H
#include "libtrace/archive/records.h"
#include "libtrace/spool/mpi.h"

/* The head of a SPOOL_MPI_GROUP, or NULL unless its runs add up to its size and lie in the world.
 */
const struct spool_group *group_checked(const struct record *record, uint32_t world_size);

/* The world ranks of a group that passed the check, to be freed. */
uint64_t *group_members(const struct record *record);

#endif
