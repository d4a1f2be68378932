/* Rank 1, of two ranks, frees receives while they are active. Rank 0 sends only when it is told to,
 * so it is known which call can first see each of them complete. */
// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it does not know MPI_Request_free
#include "expect.h"

enum {
    GO = 8,
    DONE = 9,
    ROOM = 4
};

static void send(int tag, int count)
{
    static const int words[ROOM] = {1, 2, 3, 4};

    MPI_Send(words, count, MPI_INT, 1 - rank, tag, WORLD);
    expect("Send send %d %d %d", 1 - rank, tag, 4 * count);
}

static void receive(int tag)
{
    MPI_Recv(NULL, 0, MPI_INT, 1 - rank, tag, WORLD, MPI_STATUS_IGNORE);
}

static void send_when_told(int tag, int count)
{
    receive(GO);
    expect("Recv recv 1 %d 0", GO);
    send(tag, count);
    send(DONE, 0);
}

static void post_and_free(int *buffer, int count, int source, int tag, MPI_Comm comm)
{
    MPI_Request request;

    MPI_Irecv(buffer, count, MPI_INT, source, tag, comm, &request);
    expect("Irecv posted");
    MPI_Request_free(&request);
    check(request == MPI_REQUEST_NULL);
}

static void free_receives(void)
{
    static int words[4][ROOM];
    MPI_Request request;

    MPI_Probe(0, 1, WORLD, MPI_STATUS_IGNORE);
    post_and_free(words[0], ROOM, 0, 1, WORLD);
    expect("Request_free irecv 0 1 4");

    for (int tag = 2; tag <= 3; tag++) {
        post_and_free(words[tag - 1], ROOM, tag == 2 ? 0 : MPI_ANY_SOURCE,
                      tag == 2 ? tag : MPI_ANY_TAG, WORLD);
        send(GO, 0);
        receive(DONE);
        expect("Recv irecv 0 %d %d", tag, 4 * tag);
        expect("Recv recv 0 %d 0", DONE);
        check(words[tag - 1][tag - 1] == tag);
    }

    MPI_Irecv(words[3], ROOM, MPI_INT, 0, 1, WORLD, &request);
    expect("Irecv posted");
    MPI_Cancel(&request);
    MPI_Request_free(&request);
    expect("Request_free cancelled");
}

/* The program never learns that this receive fails, so the error must not end it. */
static void truncate_unseen(void)
{
#ifdef MPICH
    static int word;

    if (rank == 0) {
        send_when_told(4, ROOM);
        return;
    }
    post_and_free(&word, 1, 0, 4, WORLD);
    send(GO, 0);
    receive(DONE);
    expect("Recv unrecorded 1");
    expect("Recv cancelled");
    expect("Recv recv 0 %d 0", DONE);
#endif
}

/* A receive that is still active when a communicator is freed is only counted. */
static void outlive_communicator(void)
{
    static int word;
    MPI_Comm other;

    MPI_Comm_dup(WORLD, &other);
    expect("Comm_dup collective CREATE_HANDLE NONE 0 0");
    if (rank == 1) {
        post_and_free(&word, 1, 0, DONE, WORLD);
        expect("Comm_free unrecorded 1");
    }
    MPI_Comm_free(&other);
    expect("Comm_free collective DESTROY_HANDLE NONE 0 0");
    if (rank == 0) {
        send_when_told(DONE, 1);
        return;
    }
    send(GO, 0);
    receive(DONE);
    expect("Recv recv 0 %d 0", DONE);
    check(word == 1);
}

/* The send cannot be cancelled, since its receive is posted. But the program does not ask. */
static void cancel_and_free_send(void)
{
    static int word;
    MPI_Request request;

    if (rank == 1) {
        MPI_Irecv(&word, 1, MPI_INT, 0, 5, WORLD, &request);
        expect("Irecv posted");
        send(GO, 0);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        expect("Wait irecv 0 5 4");
        return;
    }
    receive(GO);
    expect("Recv recv 1 %d 0", GO);
    MPI_Isend(&word, 1, MPI_INT, 1, 5, WORLD, &request);
    expect("Isend isend 1 5 4");
    MPI_Cancel(&request);
    MPI_Request_free(&request);
    expect("Request_free unrecorded 1");
    expect("Request_free sent 5");
}

int main(void)
{
    begin();
    if (rank == 0) {
        send(1, 1);
        send_when_told(2, 2);
        send_when_told(3, 3);
    } else {
        free_receives();
    }
    truncate_unseen();
    outlive_communicator();
    cancel_and_free_send();
#ifdef MPICH
    /* MPICH uses the world's error handler for MPI_COMM_SELF, unless that was given its own. */
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    check(MPI_Send(NULL, 0, MPI_INT, 99, 0, MPI_COMM_SELF) != MPI_SUCCESS);
#endif
    return end();
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)
