/* What the converter asks of the sums of MPI's records. */
#ifndef TPROF_SUMS_MPI_H
#define TPROF_SUMS_MPI_H
#include "common/format/mpi.h"
#include "common/sums/sums.h"

/* NULL unless the stream has had a record of MPI. */
const struct spool_mpi_state *sums_mpi_state(const struct sums *sums);

#endif
