/* relay [urgent]: three times over, rank 0 spends 0.2 s in `first` and 0.1 s in `second` while rank
 * 1 waits. Then rank 0 spends 0.1 s in `hidden`, beside the 0.4 s of rank 1 in `longest`. They
 * sleep, so that the machine's load changes little, and rank 1 prints by how many seconds its
 * rounds exceed that plan. With an argument, rank 1 takes the sampler's signal. */
#include "spin.h"

#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#define PLANNED_S (3 * (0.2 + 0.1 + 0.4))
#define SLEEPER(name, microseconds)                                                                \
    KEPT static void name(void)                                                                    \
    {                                                                                              \
        usleep(microseconds);                                                                      \
        NO_TAIL_CALL;                                                                              \
    }

SLEEPER(first, 200000)
SLEEPER(second, 100000)
SLEEPER(hidden, 100001)
SLEEPER(longest, 400000)

static void ignore(int number)
{
    (void)number;
}

int main(int argc, char **argv)
{
    int rank;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (argc > 1 && rank == 1)
        signal(SIGURG, ignore);

    double start = MPI_Wtime();

    for (int round = 0; round < 3; round++) {
        if (rank == 0) {
            first();
            second();
        }
        MPI_Barrier(MPI_COMM_WORLD);
        (rank == 0 ? hidden : longest)();
        MPI_Allreduce(MPI_IN_PLACE, &argc, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    }
    if (rank == 1)
        printf("%f\n", MPI_Wtime() - start - PLANNED_S);
    MPI_Finalize();
}
