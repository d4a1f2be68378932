/* Spawns the command in its arguments, which starts this program again, and gets a word from it. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    MPI_Comm other;
    int rank, word = 42;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_get_parent(&other);
    if (other != MPI_COMM_NULL) {
        MPI_Send(&word, 1, MPI_INT, 1, 0, other);
    } else {
        MPI_Comm_spawn(argv[1], &argv[2], 1, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &other,
                       MPI_ERRCODES_IGNORE);
        word = 0;
        MPI_Recv(&word, 1, MPI_INT, 1 - rank, 0, rank == 1 ? other : MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
        if (rank == 1)
            MPI_Send(&word, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
        else
            printf("%d\n", word);
    }
    MPI_Comm_disconnect(&other);
    return MPI_Finalize();
}
