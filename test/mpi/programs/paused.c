/* Makes a communicator and requests during a pause, and uses them after it. */
// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it does not know persistent requests
#include "expect.h"

int main(void)
{
    MPI_Request early, hidden, persistent;
    MPI_Comm reversed;
    int words[3] = {0};

    begin();
    int peer = 1 - rank;
    MPI_Irecv(&words[0], 1, MPI_INT, peer, 1, WORLD, &early);
    expect("Irecv posted");

    MPI_Pcontrol(0);
    MPI_Send(&words[1], 1, MPI_INT, peer, 1, WORLD);
    MPI_Wait(&early, MPI_STATUS_IGNORE);
    expect("Pcontrol unrecorded 1");
    MPI_Comm_split(WORLD, 0, -rank, &reversed);
    MPI_Irecv(&words[0], 1, MPI_INT, rank, 2, reversed, &hidden);
    MPI_Send_init(&words[1], 2, MPI_INT, rank, 3, reversed, &persistent);
    MPI_Send(&words[1], 1, MPI_INT, rank, 2, reversed);
    MPI_Pcontrol(1);

    MPI_Wait(&hidden, MPI_STATUS_IGNORE);
    MPI_Start(&persistent);
    for (int channel = 0; channel < 3; channel++)
        expect("Start unrecorded 1");
    expect("Start isend %d 3 8", peer);
    MPI_Recv((int[2]){0}, 2, MPI_INT, rank, 3, reversed, MPI_STATUS_IGNORE);
    expect("Recv recv %d 3 8", peer);
    MPI_Wait(&persistent, MPI_STATUS_IGNORE);
    expect("Wait sent 3");
    return end();
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)
