/* Each rank calls `local` three times: before, during and after a pause by MPI_Pcontrol. */
#include <mpi.h>

__attribute__((noinline)) static void local(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    local();
    MPI_Pcontrol(0);
    local();
    MPI_Pcontrol(1);
    local();
    return MPI_Finalize();
}
