/* Two ranks use MPI 4's non-blocking exchanges and partitioned messages. */
// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it does not know these requests
#include "expect.h"

#ifdef MPI_SESSION_NULL
#if MPI_VERSION < 4 /* Open MPI 5 has no large counts */
#define MPI_Isendrecv_c MPI_Isendrecv
#define MPI_Isendrecv_replace_c MPI_Isendrecv_replace
#endif

static int out[24], in[2][24];

static void complete_exchange(const char *call, int tag, int bytes, MPI_Request *request)
{
    expect("%s isend %d %d %d", call, 1 - rank, tag, bytes);
    expect("%s posted", call);
    MPI_Wait(request, MPI_STATUS_IGNORE);
    expect("Wait sent %d", tag);
    expect("Wait irecv %d %d %d", 1 - rank, tag, bytes);
}

static void exchanges(void)
{
    MPI_Request request;
    int peer = 1 - rank;

    MPI_Isendrecv(out, 1, MPI_INT, peer, 1, in[0], 1, MPI_INT, peer, 1, WORLD, &request);
    complete_exchange("Isendrecv", 1, 4, &request);
    MPI_Isendrecv_c(out, 2, MPI_INT, peer, 2, in[0], 2, MPI_INT, peer, 2, WORLD, &request);
    complete_exchange("Isendrecv_c", 2, 8, &request);
    MPI_Isendrecv_replace(in[0], 3, MPI_INT, peer, 3, peer, 3, WORLD, &request);
    complete_exchange("Isendrecv_replace", 3, 12, &request);
    MPI_Isendrecv_replace_c(in[0], 4, MPI_INT, peer, 4, peer, 4, WORLD, &request);
    complete_exchange("Isendrecv_replace_c", 4, 16, &request);

    MPI_Isendrecv(out, 5, MPI_INT, rank == 0 ? 1 : MPI_PROC_NULL, 5, in[0], 24, MPI_INT,
                  rank == 1 ? 0 : MPI_PROC_NULL, 5, WORLD, &request);
    expect(rank == 0 ? "Isendrecv isend 1 5 20" : "Isendrecv posted");
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    expect(rank == 0 ? "Wait sent 5" : "Wait irecv 0 5 20");
}

/* All these messages have one tag. The sender starts them in another order than the receiver, and
 * the two sides have different numbers of partitions. */
static void send_partitions(void)
{
    MPI_Request requests[2];

    MPI_Psend_init(out, 4, 2, MPI_INT, 1, 7, WORLD, MPI_INFO_NULL, &requests[0]);
    MPI_Psend_init(out, 4, 6, MPI_INT, 1, 7, WORLD, MPI_INFO_NULL, &requests[1]);
    MPI_Send(out, 1, MPI_INT, 1, 7, WORLD);
    expect("Send send 1 7 4");
    for (int round = 0; round < 2; round++) {
        for (int i = 1; i >= 0; i--) {
            MPI_Start(&requests[i]);
            expect("Start isend 1 7 %d", i == 0 ? 32 : 96);
            MPI_Pready_range(0, 3, requests[i]);
        }
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        expect("Waitall sent 7\nWaitall sent 7");
    }
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}

static void receive_partitions(void)
{
    MPI_Request requests[2];

    MPI_Precv_init(in[0], 2, 4, MPI_INT, 0, 7, WORLD, MPI_INFO_NULL, &requests[0]);
    MPI_Precv_init(in[1], 2, 12, MPI_INT, 0, 7, WORLD, MPI_INFO_NULL, &requests[1]);
    for (int round = 0; round < 2; round++) {
        MPI_Startall(2, requests);
        expect("Startall posted\nStartall posted");
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        expect("Waitall irecv 0 7 32\nWaitall irecv 0 7 96");
    }
    MPI_Recv(in[0], 1, MPI_INT, 0, 7, WORLD, MPI_STATUS_IGNORE);
    expect("Recv recv 0 7 4");
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}

int main(void)
{
    begin();
    exchanges();
    if (rank == 0)
        send_partitions();
    else
        receive_partitions();
    return end();
}
#endif
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)
