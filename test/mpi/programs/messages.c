/* Makes every kind of point-to-point call, on two ranks. Rank 0 sends, unless both do. */
// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it knows only MPI_Wait and MPI_Waitall
#include "expect.h"

#include <setjmp.h>

enum {
    MANY = 100
};

static int out[MANY], in[MANY], peer;

static void barrier(void)
{
    MPI_Barrier(WORLD);
    expect("Barrier collective BARRIER NONE 0 0");
}

static void receive(int tag, int count)
{
    MPI_Recv(in, MANY, MPI_INT, MPI_ANY_SOURCE, tag, WORLD, MPI_STATUS_IGNORE);
    expect("Recv recv %d %d %d", peer, tag, 4 * count);
}

static void send(int tag, int count)
{
    MPI_Send(out, count, MPI_INT, peer, tag, WORLD);
    expect("Send send %d %d %d", peer, tag, 4 * count);
}

static void post_receive(int tag, int *buffer, MPI_Request *request)
{
    MPI_Irecv(buffer, 1, MPI_INT, peer, tag, WORLD, request);
    expect("Irecv posted");
}

static void blocking_modes(void)
{
    MPI_Request ready;

    if (rank == 1) {
        MPI_Recv(in, MANY, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, MPI_STATUS_IGNORE);
        expect("Recv recv 0 7 8");
        receive(2, 3);
        receive(3, 0);
        post_receive(4, in, &ready);
        barrier();
        MPI_Wait(&ready, MPI_STATUS_IGNORE);
        expect("Wait irecv 0 4 4");
        return;
    }
    send(7, 2);
    MPI_Ssend(out, 3, MPI_INT, 1, 2, WORLD);
    expect("Ssend send 1 2 12");
    MPI_Bsend(out, 0, MPI_INT, 1, 3, WORLD);
    expect("Bsend send 1 3 0");
    barrier();
    MPI_Rsend(out, 1, MPI_INT, 1, 4, WORLD);
    expect("Rsend send 1 4 4");
}

static void exchanges(void)
{
    MPI_Datatype strided;
    MPI_Status status;

    MPI_Type_vector(3, 2, 5, MPI_INT, &strided);
    MPI_Type_commit(&strided);
    MPI_Sendrecv(out, 1 + rank, strided, peer, 5, in, 3, strided, peer, 5, WORLD, &status);
    check(status.MPI_SOURCE == peer && status.MPI_TAG == 5 && in[5] == 5);
    expect("Sendrecv send %d 5 %d", peer, 24 * (1 + rank));
    expect("Sendrecv recv %d 5 %d", peer, 24 * (1 + peer));
    MPI_Type_free(&strided);
    MPI_Sendrecv_replace(in, 2, MPI_INT, rank == 0 ? 1 : MPI_PROC_NULL, 6,
                         rank == 1 ? 0 : MPI_PROC_NULL, 6, WORLD, MPI_STATUS_IGNORE);
    expect("Sendrecv_replace %s %d 6 8", rank == 0 ? "send" : "recv", peer);
}

/* MPI gives one and the same handle to all requests that are complete at once: small sends, and
 * sends to MPI_PROC_NULL. */
static void requests_with_one_handle(void)
{
    MPI_Request requests[5] = {MPI_REQUEST_NULL};

    if (rank == 1) {
        receive(10, 1);
        receive(11, 2);
        return;
    }
    MPI_Isend(out, 1, MPI_INT, 1, 10, WORLD, &requests[1]);
    expect("Isend isend 1 10 4");
    MPI_Isend(out, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, &requests[2]);
    MPI_Ibsend(out, 2, MPI_INT, 1, 11, WORLD, &requests[3]);
    expect("Ibsend isend 1 11 8");
    MPI_Irecv(in, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, &requests[4]);
    MPI_Wait(&requests[2], MPI_STATUS_IGNORE);
    MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
    expect("Wait sent 10");
    MPI_Waitall(5, requests, MPI_STATUSES_IGNORE);
    expect("Waitall sent 11");
}

static const char *complete(int form, MPI_Request requests[2])
{
    int flag = 0, index, indices[2];

    for (;;) {
        if (form == 0)
            return MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE), "Waitany";
        if (form == 1)
            return MPI_Waitsome(2, requests, &flag, indices, MPI_STATUSES_IGNORE), "Waitsome";
        if (form == 2 && (MPI_Test(&requests[1], &flag, MPI_STATUS_IGNORE), flag))
            return "Test";
        if (form == 3 && (MPI_Testany(2, requests, &index, &flag, MPI_STATUS_IGNORE), flag))
            return "Testany";
        if (form == 4 && (MPI_Testall(2, requests, &flag, MPI_STATUSES_IGNORE), flag))
            return "Testall";
        if (form == 5 && (MPI_Testsome(2, requests, &flag, indices, MPI_STATUSES_IGNORE), flag))
            return "Testsome";
        if (form == 6 && (MPI_Request_get_status(requests[1], &flag, MPI_STATUS_IGNORE), flag))
            return MPI_Wait(&requests[1], MPI_STATUS_IGNORE), "Request_get_status";
    }
}

static void every_completion(void)
{
    for (int form = 0; form < 7; form++) {
        MPI_Request requests[2] = {MPI_REQUEST_NULL};

        if (rank == 0) {
            MPI_Issend(out, 1, MPI_INT, 1, 20 + form, WORLD, &requests[1]);
            expect("Issend isend 1 %d 4", 20 + form);
            expect("%s sent %d", complete(form, requests), 20 + form);
        } else {
            post_receive(20 + form, in, &requests[1]);
            expect("%s irecv 0 %d 4", complete(form, requests), 20 + form);
        }
        check(requests[1] == MPI_REQUEST_NULL);
    }
}

static void many_at_once(void)
{
    MPI_Request requests[MANY];
    MPI_Status statuses[MANY];

    for (int i = 0; i < MANY; i++) {
        if (rank == 1) {
            post_receive(100 + i, &in[i], &requests[i]);
        } else {
            MPI_Isend(&out[i], 1, MPI_INT, 1, 100 + i, WORLD, &requests[i]);
            expect("Isend isend 1 %d 4", 100 + i);
        }
    }
    MPI_Waitall(MANY, requests, rank == 1 ? statuses : MPI_STATUSES_IGNORE);
    for (int i = 0; i < MANY; i++) {
        check(rank == 0 || (in[i] == i && statuses[i].MPI_TAG == 100 + i));
        expect(rank == 0 ? "Waitall sent %d" : "Waitall irecv 0 %d 4", 100 + i);
    }
}

static void persistent(void)
{
    MPI_Request requests[3];

    MPI_Recv_init(in, MANY, MPI_INT, MPI_ANY_SOURCE, 30, WORLD, &requests[0]);
    MPI_Send_init(out, 5, MPI_INT, peer, 30, WORLD, &requests[1]);
    MPI_Ssend_init(out, 5, MPI_INT, MPI_PROC_NULL, 30, WORLD, &requests[2]);
    MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
    for (int round = 0; round < 2; round++) {
        MPI_Start(&requests[0]);
        expect("Start posted");
        MPI_Startall(2, &requests[1]);
        expect("Startall isend %d 30 20", peer);
        MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
        expect("Waitall irecv %d 30 20", peer);
        expect("Waitall sent 30");
        MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    }
    for (int i = 0; i < 3; i++)
        MPI_Request_free(&requests[i]);
}

static void cancelled_and_freed(void)
{
    MPI_Request request;

    post_receive(40, in, &request);
    MPI_Cancel(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    expect("Wait cancelled");
    MPI_Isend(out, 1, MPI_INT, peer, 41, WORLD, &request);
    expect("Isend isend %d 41 4", peer);
    MPI_Request_free(&request);
    expect("Request_free sent 41");
    receive(41, 1);
}

static void matched_probes(void)
{
    MPI_Message first, second;
    MPI_Request request;

    MPI_Mprobe(MPI_PROC_NULL, 0, WORLD, &first, MPI_STATUS_IGNORE);
    MPI_Mrecv(in, 1, MPI_INT, &first, MPI_STATUS_IGNORE);
    if (rank == 0) {
        send(50, 1);
        send(51, 2);
        return;
    }
    MPI_Probe(0, 50, WORLD, MPI_STATUS_IGNORE);
    MPI_Mprobe(MPI_ANY_SOURCE, 50, WORLD, &first, MPI_STATUS_IGNORE);
    expect("Mprobe posted");
    for (int flag = 0; !flag;)
        MPI_Improbe(0, 51, WORLD, &flag, &second, MPI_STATUS_IGNORE);
    expect("Improbe posted");
    MPI_Imrecv(in, MANY, MPI_INT, &second, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    expect("Wait irecv 0 51 8");
    MPI_Mrecv(in, MANY, MPI_INT, &first, MPI_STATUS_IGNORE);
    expect("Mrecv irecv 0 50 4");
}

/* The first message has too many bytes for the short form of a record, and the second has too high
 * a tag. */
static void long_records(void)
{
    static char bytes[2][1 << 20];
    MPI_Request request;

    for (int round = 0; round < 2; round++) {
        int count = (1 << 20) - round, tag = (1 << 18) - 1 + round;

        MPI_Isend(bytes[0], count, MPI_CHAR, peer, tag, WORLD, &request);
        expect("Isend isend %d %d %d", peer, tag, count);
        MPI_Recv(bytes[1], count, MPI_CHAR, peer, tag, WORLD, MPI_STATUS_IGNORE);
        expect("Recv recv %d %d %d", peer, tag, count);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        expect("Wait sent %d", tag);
    }
}

static jmp_buf recovery;

static void jump_out(MPI_Comm *comm, int *error, ...)
{
    (void)comm;
    longjmp(recovery, *error);
}

/* A call that fails leaves no record, and raises its error where it would untraced. */
static void errors(void)
{
    MPI_Errhandler handler;
    MPI_Comm lenient;

    MPI_Comm_dup(WORLD, &lenient);
    expect("Comm_dup collective CREATE_HANDLE NONE 0 0");
    MPI_Comm_set_errhandler(lenient, MPI_ERRORS_RETURN);
    check(MPI_Send(out, 1, MPI_INT, 99, 0, lenient) != MPI_SUCCESS);
    check(MPI_Send(out, 1, MPI_DATATYPE_NULL, peer, 0, lenient) != MPI_SUCCESS);
    check(MPI_Recv(in, -1, MPI_INT, peer, 0, lenient, MPI_STATUS_IGNORE) != MPI_SUCCESS);
    check(MPI_Bcast(in, 1, MPI_INT, 99, lenient) != MPI_SUCCESS);
    MPI_Comm_create_errhandler(jump_out, &handler);
    MPI_Comm_set_errhandler(lenient, handler);
    MPI_Errhandler_free(&handler);
    if (setjmp(recovery) == 0)
        check(MPI_Send(out, 1, MPI_INT, 99, 0, lenient) < 0);
    barrier();
}

static void large_counts(void)
{
#if MPI_VERSION >= 4
    MPI_Request request;

    MPI_Isend_c(out, 9, MPI_INT, peer, 60, WORLD, &request);
    expect("Isend_c isend %d 60 36", peer);
    MPI_Recv_c(in, MANY, MPI_INT, peer, 60, WORLD, MPI_STATUS_IGNORE);
    expect("Recv_c recv %d 60 36", peer);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    expect("Wait sent 60");
#endif
}

int main(void)
{
    static char buffer[4096];

    begin();
    peer = 1 - rank;
    for (int i = 0; i < MANY; i++)
        out[i] = i;
    MPI_Buffer_attach(buffer, sizeof buffer);
    blocking_modes();
    exchanges();
    requests_with_one_handle();
    every_completion();
    many_at_once();
    persistent();
    cancelled_and_freed();
    matched_probes();
    long_records();
    large_counts();
    errors();
    return end();
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)
