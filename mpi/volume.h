/* The bytes of a collective. They count as if each block went straight to each rank that needs it,
 * the sender included unless it says MPI_IN_PLACE; so over all ranks as much is sent as received.
 * An argument that MPI ignores on this rank is never read. */
#ifndef TPROF_MPI_VOLUME_H
#define TPROF_MPI_VOLUME_H
#include "mpi/collective.h"

/* One block for each rank. */
struct blocks {
    MPI_Count count;
    MPI_Datatype type;
    const void *counts; /* if not NULL, in place of `count` */
    size_t count_size;
    const MPI_Datatype *types; /* if not NULL, in place of `type` */
};

#define SAME(count, type) (&(struct blocks){count, type, NULL, 0, NULL})
#define EACH(counts, type) (&(struct blocks){0, type, counts, sizeof *(counts), NULL})
#define TYPED(counts, types)                                                                       \
    (&(struct blocks){0, MPI_DATATYPE_NULL, counts, sizeof *(counts), types})

/* `buffer` is the argument that may be MPI_IN_PLACE. */
struct spool_volume one_to_all(const struct collective *all, const struct blocks *out,
                               const struct blocks *in, const void *buffer);
struct spool_volume all_to_one(const struct collective *all, const struct blocks *out,
                               const struct blocks *in, const void *buffer);
struct spool_volume all_to_all(const struct collective *all, const struct blocks *out,
                               const struct blocks *in, const void *buffer);
struct spool_volume reduce_and_scatter(const struct collective *all, const struct blocks *blocks,
                                       const void *buffer);
struct spool_volume to_higher_ranks(const struct collective *all, uint64_t bytes, bool to_self);
struct spool_volume to_neighbours(MPI_Comm comm, const struct blocks *out, const struct blocks *in);

#endif
