#include "mpi/volume.h"

static MPI_Count count_at(const struct rank_blocks *blocks, uint32_t index)
{
    if (blocks->counts == NULL)
        return blocks->count;
    if (blocks->count_size == sizeof(int))
        return ((const int *)blocks->counts)[index];
    return ((const MPI_Count *)blocks->counts)[index];
}

static uint64_t block_at(const struct rank_blocks *blocks, uint32_t index)
{
    MPI_Count count = count_at(blocks, index);

    return bytes_of(count,
                    count > 0 && blocks->types != NULL ? blocks->types[index] : blocks->type);
}

/* The bytes of the first `count` blocks together. */
static uint64_t sum_of(const struct rank_blocks *blocks, uint32_t count)
{
    uint64_t sum = 0;

    if (blocks->counts == NULL)
        return bytes_of(blocks->count * count, blocks->type);
    for (uint32_t i = 0; i < count; i++)
        sum += blocks->types != NULL ? block_at(blocks, i) : (uint64_t)count_at(blocks, i);
    return blocks->types != NULL ? sum : bytes_of(sum, blocks->type);
}

struct spool_volume one_to_all(const struct collective *collective, const struct rank_blocks *out,
                               const struct rank_blocks *in, const void *buffer)
{
    const struct comm *comm = collective->comm;

    if (collective->record.root == SPOOL_MPI_ROOT_THIS_GROUP)
        return NO_VOLUME;
    if (collective->record.root == SPOOL_MPI_ROOT_SELF)
        return (struct spool_volume){sum_of(out, comm->peers->size), 0};
    if (comm->peers != comm->group || (uint32_t)collective->root != comm->rank)
        return (struct spool_volume){0, block_at(in, 0)};

    uint64_t sent = sum_of(out, comm->peers->size);
    if (buffer == MPI_IN_PLACE)
        return (struct spool_volume){sent - block_at(out, comm->rank), 0};
    return (struct spool_volume){sent, block_at(in, 0)};
}

struct spool_volume all_to_one(const struct collective *collective, const struct rank_blocks *out,
                               const struct rank_blocks *in, const void *buffer)
{
    struct spool_volume mirrored = one_to_all(collective, in, out, buffer);

    return (struct spool_volume){mirrored.received, mirrored.sent};
}

struct spool_volume all_to_all(const struct collective *collective, const struct rank_blocks *out,
                               const struct rank_blocks *in, const void *buffer)
{
    uint32_t peers = collective->comm->peers->size;
    uint64_t received = sum_of(in, peers);

    if (buffer != MPI_IN_PLACE)
        return (struct spool_volume){sum_of(out, peers), received};

    uint64_t own = block_at(in, collective->comm->rank);
    bool sends_own = collective->record.operation == SPOOL_ALLGATHERV;
    return (struct spool_volume){sends_own ? (peers - 1) * own : received - own, received - own};
}

struct spool_volume reduce_and_scatter(const struct collective *collective,
                                       const struct rank_blocks *blocks, const void *buffer)
{
    const struct comm *comm = collective->comm;
    uint64_t own = block_at(blocks, comm->rank), kept = buffer == MPI_IN_PLACE ? own : 0;

    return (struct spool_volume){sum_of(blocks, comm->group->size) - kept,
                                 comm->peers->size * own - kept};
}

struct spool_volume to_higher_ranks(const struct collective *collective, uint64_t bytes,
                                    bool to_self)
{
    uint32_t lower = collective->comm->rank, higher = collective->comm->group->size - lower - 1;

    return (struct spool_volume){(higher + to_self) * bytes, (lower + to_self) * bytes};
}

/* A Cartesian grid has two blocks for each dimension. Those for a neighbour beyond the edge are not
 * moved. */
static struct spool_volume on_grid(MPI_Comm comm, const struct rank_blocks *out,
                                   const struct rank_blocks *in)
{
    struct spool_volume volume = NO_VOLUME;
    int dimensions = 0, neighbours[2];

    real.Cartdim_get(comm, &dimensions);
    for (int dimension = 0; dimension < dimensions; dimension++) {
        real.Cart_shift(comm, dimension, 1, &neighbours[0], &neighbours[1]);
        for (int side = 0; side < 2; side++) {
            if (neighbours[side] == MPI_PROC_NULL)
                continue;
            volume.sent += block_at(out, 2 * dimension + side);
            volume.received += block_at(in, 2 * dimension + side);
        }
    }
    return volume;
}

struct spool_volume to_neighbours(MPI_Comm comm, const struct rank_blocks *out,
                                  const struct rank_blocks *in)
{
    int topology = MPI_UNDEFINED, sources = 0, destinations = 0, rank = 0, is_weighted = 0;

    real.Topo_test(comm, &topology);
    if (topology == MPI_CART)
        return on_grid(comm, out, in);
    if (topology == MPI_DIST_GRAPH) {
        real.Dist_graph_neighbors_count(comm, &sources, &destinations, &is_weighted);
    } else if (topology == MPI_GRAPH) {
        real.Comm_rank(comm, &rank);
        real.Graph_neighbors_count(comm, rank, &sources);
        destinations = sources;
    }
    return (struct spool_volume){sum_of(out, destinations), sum_of(in, sources)};
}
