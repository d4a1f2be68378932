/* Computes the bytes that a rank sends and receives in a collective. They are counted as if each
 * block went straight to each rank that needs it. That includes the sender, unless it passes
 * MPI_IN_PLACE. Over all ranks, as much is therefore sent as received. An argument that MPI ignores
 * on this rank is never read. */
#ifndef TPROF_MPI_VOLUME_H
#define TPROF_MPI_VOLUME_H
#include "mpi/collective.h"

/* The counts and types of a buffer that has one block for each rank. */
struct rank_blocks {
    MPI_Count count;
    MPI_Datatype type;
    const void *counts; /* if not NULL, in place of `count` */
    size_t count_size;
    const MPI_Datatype *types; /* if not NULL, in place of `type` */
};

/* These describe blocks of one size, with a count each, and with a count and a type each. */
#define SAME(count, type) (&(struct rank_blocks){count, type, NULL, 0, NULL})
#define EACH(counts, type) (&(struct rank_blocks){0, type, counts, sizeof *(counts), NULL})
#define TYPED(counts, types)                                                                       \
    (&(struct rank_blocks){0, MPI_DATATYPE_NULL, counts, sizeof *(counts), types})

/* `buffer` is the argument that may be MPI_IN_PLACE. */
struct spool_volume one_to_all(const struct collective *collective, const struct rank_blocks *out,
                               const struct rank_blocks *in, const void *buffer);
struct spool_volume all_to_one(const struct collective *collective, const struct rank_blocks *out,
                               const struct rank_blocks *in, const void *buffer);
struct spool_volume all_to_all(const struct collective *collective, const struct rank_blocks *out,
                               const struct rank_blocks *in, const void *buffer);
struct spool_volume reduce_and_scatter(const struct collective *collective,
                                       const struct rank_blocks *blocks, const void *buffer);
struct spool_volume to_higher_ranks(const struct collective *collective, uint64_t bytes,
                                    bool to_self);
struct spool_volume to_neighbours(MPI_Comm comm, const struct rank_blocks *out,
                                  const struct rank_blocks *in);

#endif
