/* traffic STEPS [threads]: rank 0 sends numbered messages to rank 1 in ways that a gap can confuse.
 * No two of them have the same size, so a size names its message. */
#include <mpi.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

enum {
    AHEAD = 3, /* messages that are in flight, or receives that are posted, at any time */
    WAYS = 8,
    LONGEST = 1 << 16,
    STEADY = 1,
    POSTED,
    OVERTAKEN,
    SHARED,
    FIRST_NEW_TAG = 100
};

static char sent[LONGEST], received[AHEAD + 2][LONGEST];
static int rank, step;

static MPI_Request requests[WAYS * WAYS];

static void send_to_1(int way, int tag)
{
    static int count;
    MPI_Request *request = &requests[count % (WAYS * WAYS)];

    if (count++ >= WAYS * WAYS)
        MPI_Wait(request, MPI_STATUS_IGNORE);
    MPI_Isend(sent, step * WAYS + way, MPI_CHAR, 1, tag, MPI_COMM_WORLD, request);
}

static void receive(int source, int tag)
{
    MPI_Recv(received[0], LONGEST, MPI_CHAR, source, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void post(int slot, int source, int tag, MPI_Request *request)
{
    MPI_Irecv(received[1 + slot], LONGEST, MPI_CHAR, source, tag, MPI_COMM_WORLD, request);
}

static void send_step(void)
{
    send_to_1(0, STEADY);
    send_to_1(1, POSTED);
    send_to_1(2, OVERTAKEN);
    send_to_1(3, OVERTAKEN);
    /* These two are in one class of tags, and are received in the other order. */
    send_to_1(4, FIRST_NEW_TAG + step);
    send_to_1(5, FIRST_NEW_TAG + step + 64 * 200);
}

static void receive_step(int steps)
{
    static MPI_Request posted[AHEAD], overtaken;

    for (int i = 0; step == 0 && i < AHEAD; i++)
        post(i, MPI_ANY_SOURCE, POSTED, &posted[i]);
    if (step >= AHEAD)
        receive(0, STEADY);
    MPI_Wait(&posted[step % AHEAD], MPI_STATUS_IGNORE);
    if (step + AHEAD < steps)
        post(step % AHEAD, MPI_ANY_SOURCE, POSTED, &posted[step % AHEAD]);
    if (step > 0)
        MPI_Wait(&overtaken, MPI_STATUS_IGNORE);
    post(AHEAD, 0, OVERTAKEN, &overtaken);
    receive(0, OVERTAKEN);
    receive(0, FIRST_NEW_TAG + step + 64 * 200);
    receive(MPI_ANY_SOURCE, FIRST_NEW_TAG + step);
    for (int i = 0; step == steps - 1 && i < AHEAD; i++)
        receive(0, STEADY);
    if (step == steps - 1)
        MPI_Wait(&overtaken, MPI_STATUS_IGNORE);
}

static void use_shared_channel(int way)
{
    if (rank == 0)
        MPI_Send(sent, step * WAYS + way, MPI_CHAR, 1, SHARED, MPI_COMM_WORLD);
    else
        receive(0, SHARED);
}

static pthread_barrier_t turn;

static void *help(void *steps)
{
    for (int i = 0; i < *(int *)steps; i++) {
        pthread_barrier_wait(&turn);
        use_shared_channel(7);
        pthread_barrier_wait(&turn);
    }
    return NULL;
}

static void use_window(MPI_Win window)
{
    MPI_Win_lock(MPI_LOCK_SHARED, 1 - rank, 0, window);
    MPI_Put(sent, 1, MPI_CHAR, 1 - rank, 0, 1, MPI_CHAR, window);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Win_unlock(1 - rank, window);
}

int main(int argc, char **argv)
{
    int steps = (int)strtol(argv[1], NULL, 10), provided;
    pthread_t helper;
    MPI_Win window;
    char *exposed;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_allocate(1, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &exposed, &window);
    pthread_barrier_init(&turn, NULL, 2);
    if (argc > 2)
        pthread_create(&helper, NULL, help, &steps);
    for (step = 0; step < steps; step++) {
        if (rank == 0)
            send_step();
        else
            receive_step(steps);
        use_shared_channel(6);
        for (int i = 0; argc > 2 && i < 2; i++)
            pthread_barrier_wait(&turn);
        if (step % 8 == 0) {
            use_window(window);
            nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
        }
    }
    if (argc > 2)
        pthread_join(helper, NULL);
    if (rank == 0)
        MPI_Waitall(WAYS * WAYS, requests, MPI_STATUSES_IGNORE);
    MPI_Win_free(&window);
    MPI_Finalize();
    return 0;
}
