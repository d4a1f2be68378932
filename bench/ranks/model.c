/* What each generated rank does. Its events name no peer, so they are right for any rank. */
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Comm copy;

    MPI_Init(&argc, &argv);
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    MPI_Barrier(MPI_COMM_SELF);
    for (int step = 0; step < 100; step++)
        MPI_Barrier(copy);
    MPI_Comm_free(&copy);
    return MPI_Finalize();
}
