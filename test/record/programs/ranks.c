/* MPI jobs that end badly or not at all. */
#define OMPI_SKIP_MPICXX
#include "common.h"

#include <mpi.h>

TRACED void wait_for_word(void)
{
    int word;

    close(open("waiting", O_CREAT | O_WRONLY, 0666));
    MPI_Recv(&word, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    WORK();
}

/* Waits for the file, and then gives the rank that made it time to enter its receive. */
UNTRACED void await_file(const char *name)
{
    while (access(name, F_OK) != 0)
        usleep(2000);
    usleep(300000);
}

TRACED void give_up(void)
{
    await_file("waiting");
    MPI_Abort(MPI_COMM_WORLD, 3);
    WORK();
}

TRACED void dawdle(void)
{
    int word = 0;

    await_file("waiting");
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
