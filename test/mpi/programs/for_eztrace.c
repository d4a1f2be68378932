/* Rank 1 waits for rank 0, which sleeps 0.1 s, and gets 100 bytes from it and then 400 on a
 * communicator with the ranks reversed. The argument adds a part: "meet" has collectives, and
 * "exchange" also has requests, MPI_Sendrecv and a duplicate. */
#include <mpi.h>
#include <string.h>
#include <unistd.h>

static char out[1000], in[1000];

static void exchange(int peer)
{
    MPI_Request requests[2];
    MPI_Comm twin;

    MPI_Irecv(in, 1000, MPI_BYTE, peer, 2, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(out, 200, MPI_BYTE, peer, 2, MPI_COMM_WORLD, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Sendrecv(out, 8, MPI_BYTE, peer, 3, in, 8, MPI_BYTE, peer, 3, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    MPI_Comm_dup(MPI_COMM_WORLD, &twin);
    MPI_Barrier(twin);
}

int main(int argc, char **argv)
{
    MPI_Comm reversed;
    int rank;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
    if (rank == 0) {
        usleep(100000);
        MPI_Send(out, 100, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
        MPI_Send(out, 400, MPI_BYTE, 0, 1, reversed);
        MPI_Send(out, 4, MPI_BYTE, MPI_PROC_NULL, 1, reversed);
    } else {
        MPI_Recv(in, 1000, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Recv(in, 1000, MPI_BYTE, 1, 1, reversed, MPI_STATUS_IGNORE);
    }
    for (int i = 0; argc > 1 && i < 9; i++)
        MPI_Allreduce(out, in, 8, MPI_BYTE, MPI_BOR, MPI_COMM_WORLD);
    if (argc > 1 && strcmp(argv[1], "exchange") == 0)
        exchange(1 - rank);
    MPI_Finalize();
}
