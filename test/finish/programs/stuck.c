/* stuck BARRIERS: after that many barriers, each rank waits for a message that is never sent. Rank
 * 0 aborts the job instead if the file "abort" exists. */
#include <mpi.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    int rank, value;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (long i = strtol(argv[1], NULL, 10); i > 0; i--)
        MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0 && access("abort", F_OK) == 0)
        MPI_Abort(MPI_COMM_WORLD, 3);
    MPI_Recv(&value, 1, MPI_INT, 1 - rank, 9, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Finalize();
    return 0;
}
