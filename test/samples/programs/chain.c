/* In each step, rank 0 sleeps for 50 ms and sends to rank 1, which sleeps for 15 ms in `relay` and
 * sends to rank 2. Each step begins with many calls that wait for nobody. */
#include "spin.h"

#include <mpi.h>
#include <unistd.h>

KEPT static void relay(void)
{
    usleep(15000);
    NO_TAIL_CALL;
}

int main(int argc, char **argv)
{
    int rank;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int step = 0; step < 40; step++) {
        for (int i = 0; i < 3000; i++)
            MPI_Barrier(MPI_COMM_SELF);
        if (rank == 0)
            usleep(50000);
        else
            MPI_Recv(NULL, 0, MPI_INT, rank - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (rank == 1)
            relay();
        if (rank < 2)
            MPI_Send(NULL, 0, MPI_INT, rank + 1, 0, MPI_COMM_WORLD);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    MPI_Finalize();
}
