/* Two ranks start a persistent collective three times. Open MPI 4 has those as extensions. */
// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it does not know persistent collectives
#include <mpi.h>
#include <stddef.h>

#ifndef MPI_SESSION_NULL
#include <mpi-ext.h>
#define MPI_Allreduce_init MPIX_Allreduce_init
#endif

int main(void)
{
    int mine[5] = {1, 2, 3, 4, 5}, sums[5] = {0};
    MPI_Request request;

    MPI_Init(NULL, NULL);
    MPI_Allreduce_init(mine, sums, 5, MPI_INT, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    for (int round = 0; round < 3; round++) {
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    MPI_Request_free(&request);
    MPI_Finalize();
    return sums[4] != 10;
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)
