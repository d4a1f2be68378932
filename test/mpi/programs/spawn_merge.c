/* Two ranks spawn two more with the command in the arguments, which starts this program again. All
 * four then pass words round a ring, on one communicator. */
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Comm other, all;
    int rank, words[4] = {0};

    MPI_Init(&argc, &argv);
    MPI_Comm_get_parent(&other);

    int is_child = other != MPI_COMM_NULL;
    if (!is_child)
        MPI_Comm_spawn(argv[1], &argv[2], 2, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &other,
                       MPI_ERRCODES_IGNORE);
    MPI_Intercomm_merge(other, is_child, &all);
    MPI_Comm_rank(all, &rank);
    MPI_Send(words, rank + 1, MPI_INT, (rank + 1) % 4, 0, all);
    MPI_Recv(words, 4, MPI_INT, MPI_ANY_SOURCE, 0, all, MPI_STATUS_IGNORE);
    MPI_Barrier(all);
    MPI_Comm_free(&all);
    MPI_Comm_disconnect(&other);
    return MPI_Finalize();
}
