/* The members of a group, as a spool stores them. */
#ifndef TPROF_CONVERT_FAMILIES_MPI_GROUPS_H
#define TPROF_CONVERT_FAMILIES_MPI_GROUPS_H
#include "common/format/mpi.h"
#include "tools/convert/records.h"

/* The head of a SPOOL_MPI_GROUP, or NULL unless its runs add up to its size and lie in the world.
 */
const struct spool_group *group_checked(const struct record *record, uint32_t world_size);

/* The world ranks of a group that passed the check, to be freed. */
uint64_t *group_members(const struct record *record);

#endif
