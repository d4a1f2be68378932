/* A few barriers, in a run that lasts long enough for the watcher to copy its binaries. */
#include <mpi.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    for (int i = 0; i < 4; i++) {
        MPI_Barrier(MPI_COMM_WORLD);
        sleep(1);
    }
    MPI_Finalize();
    return 0;
}
