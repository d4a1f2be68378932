/* Writes the events of one-sided communication. */
#ifndef TPROF_CONVERT_FAMILIES_MPI_RMA_H
#define TPROF_CONVERT_FAMILIES_MPI_RMA_H
#include "common/format/mpi.h"
#include "tools/convert/process/timeline.h"

/* The window and the target or group of `rma` must be valid. */
void rma_write(struct timeline *timeline, enum spool_mpi_kind kind, const struct spool_rma *rma);

#endif
