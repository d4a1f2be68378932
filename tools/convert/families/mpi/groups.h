/* Reads the definition of an MPI group. A spool stores the members as runs of ranks with a constant
 * stride. */
#ifndef TPROF_CONVERT_FAMILIES_MPI_GROUPS_H
#define TPROF_CONVERT_FAMILIES_MPI_GROUPS_H
#include "common/format/mpi.h"
#include "tools/convert/records.h"

/* Returns the head of a SPOOL_MPI_GROUP record. Returns NULL unless its runs add up to its size and
 * all their ranks exist. */
const struct spool_group *group_checked(const struct record *record, uint32_t world_size);

/* Returns the world ranks, to be freed, of a group that has passed that check. */
uint64_t *group_members(const struct record *record);

#endif
