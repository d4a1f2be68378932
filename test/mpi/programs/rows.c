/* Two ranks work on a named communicator, on many that one line makes, and on two at once. The
 * argument is the number of steps. */
#include <mpi.h>
#include <stdlib.h>

static char out[4096], in[4096];

static void reduce(MPI_Comm comm, int bytes)
{
    MPI_Allreduce(out, in, bytes, MPI_BYTE, MPI_BOR, comm);
}

static void exchange(MPI_Comm from, MPI_Comm to, int peer)
{
    MPI_Request requests[4];

    MPI_Irecv(in, 100, MPI_BYTE, peer, 0, from, &requests[0]);
    MPI_Isend(out, 100, MPI_BYTE, peer, 0, from, &requests[1]);
    MPI_Irecv(in + 100, 100, MPI_BYTE, peer, 1, to, &requests[2]);
    MPI_Isend(out, 100, MPI_BYTE, peer, 1, to, &requests[3]);
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
}

int main(int argc, char **argv)
{
    MPI_Comm halo, passing;
    MPI_Request request;
    MPI_Win window;
    int rank;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_dup(MPI_COMM_WORLD, &halo);
    MPI_Comm_set_name(halo, "halo");
    MPI_Win_create(in, sizeof in, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    for (int step = 0; step < atoi(argv[1]); step++) {
        MPI_Comm_split(MPI_COMM_WORLD, rank, 0, &passing);
        reduce(passing, 8);
        MPI_Comm_free(&passing);
        reduce(halo, 8);
        reduce(halo, 1000);
        exchange(halo, halo, 1 - rank);
        exchange(halo, MPI_COMM_WORLD, 1 - rank);
        MPI_Iallreduce(out, in, 16, MPI_BYTE, MPI_BOR, halo, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    MPI_Win_fence(0, window);
    MPI_Put(out, 50, MPI_BYTE, 1 - rank, 0, 50, MPI_BYTE, window);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
    MPI_Finalize();
}
