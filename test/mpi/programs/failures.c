/* Makes calls fail on rank 1, of two ranks. A truncated receive takes its message, and a refused
 * call takes no part. */
// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it does not know that calls can fail
#include "expect.h"

enum {
    LONG = 10,
    SHORT = 2
};

static int words[2][LONG];

static void send_long(int count)
{
    for (int i = 0; i < count; i++) {
        MPI_Send(words[0], LONG, MPI_INT, 1, 0, WORLD);
        expect("Send send 1 0 40");
    }
}

static void post(int count, int *buffer, MPI_Request *request)
{
    MPI_Irecv(buffer, count, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, request);
    expect("Irecv posted");
}

static void expect_truncated(const char *call)
{
    expect("%s unrecorded 1", call);
    expect("%s cancelled", call);
}

static void truncate_receives(void)
{
    MPI_Request requests[2];
    MPI_Message message;

    check(MPI_Recv(words[0], SHORT, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE) != MPI_SUCCESS);
    expect("Recv unrecorded 1");

    check(MPI_Sendrecv(words[1], 1, MPI_INT, 0, 1, words[0], SHORT, MPI_INT, 0, 0, WORLD,
                       MPI_STATUS_IGNORE) != MPI_SUCCESS);
    expect("Sendrecv send 0 1 4");
    expect("Sendrecv unrecorded 1");

    post(SHORT, words[0], &requests[0]);
    check(MPI_Wait(&requests[0], MPI_STATUS_IGNORE) != MPI_SUCCESS);
    expect_truncated("Wait");

    post(LONG, words[0], &requests[0]);
    post(SHORT, words[1], &requests[1]);
    MPI_Mprobe(0, 0, WORLD, &message, MPI_STATUS_IGNORE);
    expect("Mprobe posted");
    check(MPI_Waitall(2, requests, MPI_STATUSES_IGNORE) != MPI_SUCCESS);
    expect("Waitall irecv 0 0 40");
    expect_truncated("Waitall");

    check(MPI_Mrecv(words[0], -1, MPI_INT, &message, MPI_STATUS_IGNORE) != MPI_SUCCESS);
    MPI_Mrecv(words[0], LONG, MPI_INT, &message, MPI_STATUS_IGNORE);
    expect("Mrecv irecv 0 0 40");
}

static void refuse_collectives(void)
{
    MPI_Request request;
    MPI_Comm made;

    check(MPI_Bcast(words[0], -1, MPI_INT, 0, WORLD) != MPI_SUCCESS);
    check(MPI_Allreduce(words[0], words[1], 1, MPI_INT, MPI_OP_NULL, WORLD) != MPI_SUCCESS);
    check(MPI_Ibcast(words[0], -1, MPI_INT, 0, WORLD, &request) != MPI_SUCCESS);
    check(MPI_Comm_create(WORLD, MPI_GROUP_NULL, &made) != MPI_SUCCESS);
}

static void refuse_transfers(void)
{
    MPI_Win window;
    int *base;

    MPI_Win_allocate(sizeof *base, 1, MPI_INFO_NULL, WORLD, &base, &window);
    expect("Win_allocate created");
    expect("Win_allocate synchronised CREATE_HANDLE");
    MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN);
    check(MPI_Put(words[0], -1, MPI_INT, 0, 0, 1, MPI_INT, window) != MPI_SUCCESS);
    check(MPI_Win_lock(MPI_LOCK_SHARED, 99, 0, window) != MPI_SUCCESS);
    MPI_Win_free(&window);
    expect("Win_free destroyed");
    expect("Win_free synchronised DESTROY_HANDLE");
}

int main(void)
{
    begin();
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    if (rank == 0) {
        send_long(6);
        MPI_Recv(words[0], 1, MPI_INT, 1, 1, WORLD, MPI_STATUS_IGNORE);
        expect("Recv recv 1 1 4");
    } else {
        truncate_receives();
        refuse_collectives();
    }
    MPI_Bcast(words[0], 1, MPI_INT, 0, WORLD);
    expect("Bcast collective BCAST 0 %d 4", rank == 0 ? 8 : 0);
    refuse_transfers();
    return end();
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)
