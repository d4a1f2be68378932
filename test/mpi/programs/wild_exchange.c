/* Rank 1 takes the first of rank 0's messages with a wildcard in MPI_Isendrecv. */
// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it does not know MPI_Isendrecv
#include "expect.h"

#ifdef MPI_SESSION_NULL
int main(void)
{
    static char out[16], in[16];
    MPI_Request request;

    begin();
    if (rank == 0) {
        for (int bytes = 5; bytes <= 7; bytes++) {
            MPI_Send(out, bytes, MPI_BYTE, 1, bytes <= 6 ? 1 : 2, WORLD);
            expect("%d", bytes);
        }
        MPI_Pcontrol(0);
        MPI_Recv(in, 16, MPI_BYTE, 1, 0, WORLD, MPI_STATUS_IGNORE);
        return end();
    }
    MPI_Isendrecv(out, 1, MPI_BYTE, 0, 0, in, 16, MPI_BYTE, MPI_ANY_SOURCE, 1, WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Recv(in, 16, MPI_BYTE, 0, 1, WORLD, MPI_STATUS_IGNORE);
    MPI_Recv(in, 16, MPI_BYTE, 0, 2, WORLD, MPI_STATUS_IGNORE);
    return end();
}
#endif
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)
