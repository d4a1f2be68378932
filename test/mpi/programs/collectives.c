/* Calls every collective on three ranks, blocking and not. An argument that MPI ignores is null. */
// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it does not know most of these calls
#include "expect.h"

#include <stdbool.h>

#define NO_TYPE MPI_DATATYPE_NULL
#define ROOT 1

static int out[64], in[64];
static const int counts[] = {1, 2, 3}, places[] = {0, 8, 16}, offsets[] = {0, 32, 64};
static bool is_blocking;

static void expect_form(const char *name, const char *nonblocking, const char *what, int sent,
                        int received)
{
    if (!is_blocking)
        expect("%s posted", nonblocking);
    expect("%s collective %s %d %d", is_blocking ? name : "Wait", what, sent, received);
}

/* `what` is the operation and its root. */
#define COLLECTIVE(name, nonblocking, what, sent, received, ...)                                   \
    do {                                                                                           \
        MPI_Request request;                                                                       \
                                                                                                   \
        if (is_blocking) {                                                                         \
            MPI_##name(__VA_ARGS__);                                                               \
        } else {                                                                                   \
            MPI_##nonblocking(__VA_ARGS__, &request);                                              \
            MPI_Wait(&request, MPI_STATUS_IGNORE);                                                 \
        }                                                                                          \
        expect_form(#name, #nonblocking, what, sent, received);                                    \
    } while (0)

static void at_root(void)
{
    COLLECTIVE(Bcast, Ibcast, "BCAST 1", 24, 8, in, 2, MPI_INT, ROOT, WORLD);
    COLLECTIVE(Reduce, Ireduce, "REDUCE 1", 8, 24, out, in, 2, MPI_INT, MPI_SUM, ROOT, WORLD);
    COLLECTIVE(Gather, Igather, "GATHER 1", 0, 16, MPI_IN_PLACE, -1, NO_TYPE, in, 2, MPI_INT, ROOT,
               WORLD);
    COLLECTIVE(Gatherv, Igatherv, "GATHERV 1", 8, 24, out, 2, MPI_INT, in, counts, places, MPI_INT,
               ROOT, WORLD);
    COLLECTIVE(Scatter, Iscatter, "SCATTER 1", 12, 4, out, 1, MPI_INT, in, 1, MPI_INT, ROOT, WORLD);
    COLLECTIVE(Scatterv, Iscatterv, "SCATTERV 1", 16, 0, out, counts, places, MPI_INT, MPI_IN_PLACE,
               -1, NO_TYPE, ROOT, WORLD);
}

static void off_root(void)
{
    int own = counts[rank];

    COLLECTIVE(Bcast, Ibcast, "BCAST 1", 0, 8, in, 2, MPI_INT, ROOT, WORLD);
    COLLECTIVE(Reduce, Ireduce, "REDUCE 1", 8, 0, out, NULL, 2, MPI_INT, MPI_SUM, ROOT, WORLD);
    COLLECTIVE(Gather, Igather, "GATHER 1", 8, 0, out, 2, MPI_INT, NULL, 9, NO_TYPE, ROOT, WORLD);
    COLLECTIVE(Gatherv, Igatherv, "GATHERV 1", 4 * own, 0, out, own, MPI_INT, NULL, NULL, NULL,
               NO_TYPE, ROOT, WORLD);
    COLLECTIVE(Scatter, Iscatter, "SCATTER 1", 0, 4, NULL, 9, NO_TYPE, in, 1, MPI_INT, ROOT, WORLD);
    COLLECTIVE(Scatterv, Iscatterv, "SCATTERV 1", 0, 4 * own, NULL, NULL, NULL, NO_TYPE, in, own,
               MPI_INT, ROOT, WORLD);
}

static void among_all(void)
{
    const MPI_Datatype types[] = {MPI_CHAR, MPI_SHORT, MPI_INT};
    const MPI_Datatype own_types[] = {types[rank], types[rank], types[rank]};
    const int own = counts[rank], own_counts[] = {own, own, own};

    COLLECTIVE(Barrier, Ibarrier, "BARRIER NONE", 0, 0, WORLD);
    COLLECTIVE(Allreduce, Iallreduce, "ALLREDUCE NONE", 24, 24, out, in, 2, MPI_INT, MPI_SUM,
               WORLD);
    check(in[1] == 3);
    COLLECTIVE(Allgather, Iallgather, "ALLGATHER NONE", 12, 12, out, 1, MPI_INT, in, 1, MPI_INT,
               WORLD);
    COLLECTIVE(Allgatherv, Iallgatherv, "ALLGATHERV NONE", 12 * own, 24, out, own, MPI_INT, in,
               counts, places, MPI_INT, WORLD);
    COLLECTIVE(Alltoall, Ialltoall, "ALLTOALL NONE", 24, 24, out, 2, MPI_INT, in, 2, MPI_INT,
               WORLD);
    COLLECTIVE(Alltoallv, Ialltoallv, "ALLTOALLV NONE", 24, 12 * own, out, counts, places, MPI_INT,
               in, own_counts, places, MPI_INT, WORLD);
    COLLECTIVE(Alltoallw, Ialltoallw, "ALLTOALLW NONE", 1 + 4 + 12, 3 * own * (1 << rank), out,
               counts, offsets, types, in, own_counts, offsets, own_types, WORLD);
    COLLECTIVE(Reduce_scatter, Ireduce_scatter, "REDUCE_SCATTER NONE", 24, 12 * own, out, in,
               counts, MPI_INT, MPI_SUM, WORLD);
    COLLECTIVE(Reduce_scatter_block, Ireduce_scatter_block, "REDUCE_SCATTER_BLOCK NONE", 24, 24,
               out, in, 2, MPI_INT, MPI_SUM, WORLD);
    COLLECTIVE(Scan, Iscan, "SCAN NONE", 4 * (3 - rank), 4 * (rank + 1), out, in, 1, MPI_INT,
               MPI_SUM, WORLD);
    COLLECTIVE(Exscan, Iexscan, "EXSCAN NONE", 4 * (2 - rank), 4 * rank, out, in, 1, MPI_INT,
               MPI_SUM, WORLD);
}

static void in_place(void)
{
    const int own = counts[rank], twos[] = {2, 2, 2};

    COLLECTIVE(Allreduce, Iallreduce, "ALLREDUCE NONE", 16, 16, MPI_IN_PLACE, in, 2, MPI_INT,
               MPI_SUM, WORLD);
    COLLECTIVE(Allgatherv, Iallgatherv, "ALLGATHERV NONE", 8 * own, 24 - 4 * own, MPI_IN_PLACE, -1,
               NO_TYPE, in, counts, places, MPI_INT, WORLD);
    COLLECTIVE(Alltoallv, Ialltoallv, "ALLTOALLV NONE", 16, 16, MPI_IN_PLACE, NULL, NULL, NO_TYPE,
               in, twos, places, MPI_INT, WORLD);
}

/* `line` has two ends, where a block goes nowhere. On `ring` each rank sends only to the next. */
static void among_neighbours(MPI_Comm line, MPI_Comm ring)
{
    const int sides = rank == 1 ? 2 : 1, next[] = {counts[rank]}, last[] = {counts[(rank + 2) % 3]};
    const MPI_Aint at[] = {0};
    const MPI_Datatype type[] = {MPI_SHORT};

    COLLECTIVE(Neighbor_allgather, Ineighbor_allgather, "ALLGATHER NONE", 4 * sides, 4 * sides, out,
               1, MPI_INT, in, 1, MPI_INT, line);
    COLLECTIVE(Neighbor_alltoall, Ineighbor_alltoall, "ALLTOALL NONE", 8 * sides, 8 * sides, out, 2,
               MPI_INT, in, 2, MPI_INT, line);
    COLLECTIVE(Neighbor_allgatherv, Ineighbor_allgatherv, "ALLGATHERV NONE", 4 * *next, 4 * *last,
               out, *next, MPI_INT, in, last, places, MPI_INT, ring);
    COLLECTIVE(Neighbor_alltoallv, Ineighbor_alltoallv, "ALLTOALLV NONE", 4 * *next, 4 * *last, out,
               next, places, MPI_INT, in, last, places, MPI_INT, ring);
    COLLECTIVE(Neighbor_alltoallw, Ineighbor_alltoallw, "ALLTOALLW NONE", 2 * *next, 2 * *last, out,
               next, at, type, in, last, at, type, ring);
}

static void of_mpi_4(void)
{
#if MPI_VERSION >= 4
    const MPI_Count large_counts[] = {1, 2, 3};
    const MPI_Aint large_places[] = {0, 8, 16};
    MPI_Request request;

    MPI_Allgatherv_c(out, counts[rank], MPI_INT, in, large_counts, large_places, MPI_INT, WORLD);
    expect("Allgatherv_c collective ALLGATHERV NONE %d 24", 12 * counts[rank]);
    MPI_Allreduce_init(out, in, 1, MPI_INT, MPI_SUM, WORLD, MPI_INFO_NULL, &request);
    for (int round = 0; round < 2; round++) {
        MPI_Start(&request);
        expect("Start posted");
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        expect("Wait collective ALLREDUCE NONE 12 12");
    }
    MPI_Request_free(&request);
#endif
}

int main(void)
{
    MPI_Comm line, ring;

    begin();
    out[1] = 1;
    MPI_Cart_create(WORLD, 1, &size, (int[]){0}, 0, &line);
    expect("Cart_create collective CREATE_HANDLE NONE 0 0");
    MPI_Dist_graph_create_adjacent(WORLD, 1, (int[]){(rank + 2) % 3}, counts, 1,
                                   (int[]){(rank + 1) % 3}, counts, MPI_INFO_NULL, 0, &ring);
    expect("Dist_graph_create_adjacent collective CREATE_HANDLE NONE 0 0");
    for (int round = 0; round < 2; round++) {
        is_blocking = round == 0;
        (rank == ROOT ? at_root : off_root)();
        among_all();
        in_place();
        among_neighbours(line, ring);
    }
    of_mpi_4();
    return end();
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)
