/* Each rank passes a block of numbers to the next, round a ring.
 *
 *     ring [--fixed] [COUNT]
 *
 * This works for a small COUNT, such as 100, because MPI buffers small messages. A large one is
 * sent only once its receive has begun. Every rank then stays in MPI_Send, and none gets as far as
 * MPI_Recv. With --fixed, MPI_Sendrecv does both at once, which is right for any size. */
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    TAG = 7,
    DEFAULT_COUNT = 100000
};

static void pass_on(const double *mine, double *theirs, int count, int next, int previous)
{
    MPI_Send(mine, count, MPI_DOUBLE, next, TAG, MPI_COMM_WORLD);
    MPI_Recv(theirs, count, MPI_DOUBLE, previous, TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void pass_on_safely(const double *mine, double *theirs, int count, int next, int previous)
{
    MPI_Sendrecv(mine, count, MPI_DOUBLE, next, TAG, theirs, count, MPI_DOUBLE, previous, TAG,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv)
{
    int rank, size;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    bool is_fixed = argc > 1 && strcmp(argv[1], "--fixed") == 0;
    int count = argc > 1 + is_fixed ? (int)strtol(argv[1 + is_fixed], NULL, 10) : DEFAULT_COUNT;
    double *mine = count > 0 ? calloc(2 * (size_t)count, sizeof *mine) : NULL;

    if (mine == NULL) {
        fprintf(stderr, "usage: ring [--fixed] [COUNT]\n");
        MPI_Abort(MPI_COMM_WORLD, 2);
        return 2;
    }

    double *theirs = mine + count;

    mine[0] = rank;
    if (is_fixed)
        pass_on_safely(mine, theirs, count, (rank + 1) % size, (rank + size - 1) % size);
    else
        pass_on(mine, theirs, count, (rank + 1) % size, (rank + size - 1) % size);
    if (rank == 0)
        printf("rank 0 has the block of rank %.0f\n", theirs[0]);
    free(mine);
    MPI_Finalize();
    return 0;
}
