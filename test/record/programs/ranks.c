/* MPI jobs that end badly or not at all. */
#define OMPI_SKIP_MPICXX
#include "common.h"

#include <mpi.h>

#define PROBE_TAG 1

TRACED void wait_for_word(void)
{
    MPI_Request probe;
    int word;

    MPI_Irecv(NULL, 0, MPI_INT, 0, PROBE_TAG, MPI_COMM_WORLD, &probe);
    close(open("waiting", O_CREAT | O_WRONLY, 0666));
    MPI_Recv(&word, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&probe, MPI_STATUS_IGNORE);
}

/* Returns when rank 1 is in its MPI_Recv. Once it has made the file, that is the only call in which
 * it can answer a synchronous send. */
UNTRACED void await_receiver(void)
{
    while (access("waiting", F_OK) != 0)
        usleep(2000);
    MPI_Ssend(NULL, 0, MPI_INT, 1, PROBE_TAG, MPI_COMM_WORLD);
}

TRACED void give_up(void)
{
    await_receiver();
    MPI_Abort(MPI_COMM_WORLD, 3);
    WORK();
}

TRACED void dawdle(void)
{
    int word = 0;

    await_receiver();
    close(open("hanging", O_CREAT | O_WRONLY, 0666));
    while (access("go", F_OK) != 0)
        usleep(2000);
    MPI_Send(&word, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
}

int main(int argc, char **argv)
{
    int rank;

    if (strcmp(argv[1], "no-mpi") == 0)
        return 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (strcmp(argv[1], "ends") == 0)
        MPI_Barrier(MPI_COMM_WORLD);
    else if (rank == 1)
        wait_for_word();
    else if (strcmp(argv[1], "aborts") == 0)
        give_up();
    else
        dawdle();
    MPI_Finalize();
    return 0;
}
