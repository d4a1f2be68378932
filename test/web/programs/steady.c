/* Two ranks take steps for half a second, in which rank 1 works twice as long as rank 0. */
#include <mpi.h>

static volatile int sink;

static __attribute__((noinline)) void work(int rounds)
{
    for (int i = 0; i < rounds; i++)
        sink = i;
}

int main(int argc, char **argv)
{
    int rank, message = 0;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    double end = MPI_Wtime() + 0.5;

    for (int step = 0, goes_on = 1; goes_on; step++) {
        for (int i = 0; i < 40; i++)
            work(1000 + 1000 * rank);
        MPI_Sendrecv_replace(&message, 1, MPI_INT, 1 - rank, 0, 1 - rank, 0, MPI_COMM_WORLD,
                             MPI_STATUS_IGNORE);
        goes_on = step < 2000 || MPI_Wtime() < end;
        MPI_Bcast(&goes_on, 1, MPI_INT, 0, MPI_COMM_WORLD);
    }
    MPI_Finalize();
    return 0;
}
