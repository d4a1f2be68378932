/* Rank 1 never completes two of its receives, and then ends the job. The first waits for a tag that
 * nobody sends, and the second takes the message of 4 bytes with tag 1. */
// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): the requests stay open on purpose
#include "expect.h"

int main(void)
{
    static char buffers[3][16];
    MPI_Request requests[2];

    begin();
    if (rank == 0) {
        for (int bytes = 4; bytes <= 7; bytes++) {
            MPI_Send(buffers[0], bytes, MPI_BYTE, 1, bytes <= 5 ? 1 : 2, WORLD);
            expect("%d", bytes);
        }
        fflush(expected);
        MPI_Barrier(WORLD);
        MPI_Barrier(WORLD);
    }
    MPI_Irecv(buffers[0], 16, MPI_BYTE, MPI_ANY_SOURCE, 9, WORLD, &requests[0]);
    MPI_Irecv(buffers[1], 16, MPI_BYTE, 0, 1, WORLD, &requests[1]);
    MPI_Recv(buffers[2], 16, MPI_BYTE, 0, 1, WORLD, MPI_STATUS_IGNORE);
    MPI_Recv(buffers[2], 16, MPI_BYTE, 0, 2, WORLD, MPI_STATUS_IGNORE);
    MPI_Barrier(WORLD);
    return MPI_Abort(WORLD, 3);
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)
