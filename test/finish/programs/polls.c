/* Five rounds of 200 polls that fail and a barrier, and then an abort. */
#include <mpi.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    int found;

    MPI_Init(&argc, &argv);
    for (int round = 0; round < 5; round++) {
        for (int poll = 0; poll < 200; poll++) {
            MPI_Iprobe(MPI_ANY_SOURCE, 7, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
            usleep(1000);
        }
        MPI_Barrier(MPI_COMM_WORLD);
    }
    return MPI_Abort(MPI_COMM_WORLD, 3);
}
