/* Writes the events of one-sided communication. */
#ifndef TPROF_CONVERT_FAMILIES_MPI_RMA_H
#define TPROF_CONVERT_FAMILIES_MPI_RMA_H
#include "common/base/map.h"
#include "common/format/mpi.h"
#include "tools/convert/process/timeline.h"

/* What a thread has begun since its latest gap, and not ended. All zeros is empty. */
struct rma_writer {
    struct map transfers, locks;
};

/* The window and the target or group of `rma` must be valid. */
void rma_write(struct rma_writer *open, struct timeline *timeline, enum spool_mpi_kind kind,
               const struct spool_rma *rma);

/* Where a gap begins, the locks end as the calls do. */
void rma_end_stretch(const struct rma_writer *open, struct timeline *timeline);
void rma_forget(struct rma_writer *open);

#endif
