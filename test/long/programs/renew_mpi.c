/* renew_mpi WHAT STEPS [kill]: two ranks make something new in each step, and call `work` once for
 * it. Rank 0 prints its peak memory in KiB. */
// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): requests pass between functions
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    KEPT = 40
};

static volatile int sink;
static int rank;
static char buffer[256];

static __attribute__((noinline)) void work(void)
{
    for (int i = 0; i < 20; i++)
        sink = i;
}

/* World rank 0 sends a byte on `first` and two on `second`, where its peer has the rank `peer`.
 * They are received the other way round, so they can be paired only if the two are told apart. */
static void cross(MPI_Comm first, MPI_Comm second, int peer, int tag)
{
    MPI_Request request;

    if (rank == 0) {
        MPI_Isend(buffer, 1, MPI_CHAR, 1, tag, first, &request);
        MPI_Send(buffer, 2, MPI_CHAR, peer, tag, second);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    } else {
        MPI_Recv(buffer, 2, MPI_CHAR, 1 - peer, tag, second, MPI_STATUS_IGNORE);
        MPI_Recv(buffer, 1, MPI_CHAR, 0, tag, first, MPI_STATUS_IGNORE);
    }
}

/* Each rank frees the two in an order of its own. */
static void comms(long step)
{
    MPI_Comm made[2];

    (void)step;
    MPI_Comm_dup(MPI_COMM_WORLD, &made[0]);
    MPI_Comm_set_name(made[0], "fresh");
    MPI_Comm_set_name(MPI_COMM_WORLD, "world");
    MPI_Comm_split(made[0], 0, -rank, &made[1]);
    cross(made[0], made[1], 0, 0);
    MPI_Barrier(made[1]);
    MPI_Comm_free(&made[rank]);
    MPI_Comm_free(&made[1 - rank]);
}

/* A communicator lives for KEPT steps, and meets each of its successors. */
static void overlaps(long step)
{
    static MPI_Comm kept[KEPT];

    if (step >= KEPT)
        MPI_Comm_free(&kept[step % KEPT]);
    MPI_Comm_dup(MPI_COMM_WORLD, &kept[step % KEPT]);
    if (step >= KEPT)
        cross(kept[(step + 1 + step / KEPT % (KEPT - 1)) % KEPT], kept[step % KEPT], 1, 0);
}

static void chain(long step)
{
    static MPI_Comm last;
    MPI_Comm next;

    MPI_Comm_dup(step > 0 ? last : MPI_COMM_WORLD, &next);
    cross(step > 0 ? last : MPI_COMM_WORLD, next, 1, 0);
    if (step > 0)
        MPI_Comm_free(&last);
    last = next;
}

static void groups(long step)
{
    MPI_Group all;
    MPI_Comm made;

    MPI_Comm_group(MPI_COMM_WORLD, &all);
    MPI_Comm_create_group(MPI_COMM_WORLD, all, (int)step, &made);
    cross(MPI_COMM_WORLD, made, 1, 0);
    MPI_Comm_free(&made);
    MPI_Group_free(&all);
}

static void windows(long step)
{
    MPI_Win window;

    (void)step;
    MPI_Win_create(buffer, 8, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_fence(0, window);
    MPI_Put(buffer + 8, 3, MPI_CHAR, 1 - rank, 0, 3, MPI_CHAR, window);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
}

static void refusals(long step)
{
    (void)step;
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Bcast(buffer, -1, MPI_CHAR, 0, MPI_COMM_WORLD);
}

static void post(int bytes, int tag, MPI_Request requests[2])
{
    MPI_Irecv(buffer + bytes, bytes, MPI_CHAR, 1 - rank, tag, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(buffer, bytes, MPI_CHAR, 1 - rank, tag, MPI_COMM_WORLD, &requests[1]);
}

static void exchange(void)
{
    MPI_Request requests[2];

    post(3, 0, requests);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

static void *finish(void *requests)
{
    exchange();
    MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
    return NULL;
}

/* A new thread ends the main thread's requests. */
static void helpers(long step)
{
    MPI_Request requests[3];
    pthread_t thread;

    post(20, 1, requests);
    MPI_Ibcast(buffer + 100, 7, MPI_CHAR, 0, MPI_COMM_WORLD, &requests[2]);
    pthread_create(&thread, NULL, finish, requests);
    pthread_join(thread, NULL);
    if (step == 100)
        usleep(500000);
}

static void *finish_all(void *requests)
{
    MPI_Waitall(40000, requests, MPI_STATUSES_IGNORE);
    return NULL;
}

/* The main thread starts many requests for another, and then ends two that are older. */
static void floods(long step)
{
    static MPI_Request many[40000];
    MPI_Request old[2];
    pthread_t thread;

    (void)step;
    post(20, 1, old);
    for (int i = 0; i < 40000; i += 2) {
        post(1, 2, &many[i]);
        if (i % 100 == 0)
            MPI_Barrier(MPI_COMM_WORLD);
    }
    pthread_create(&thread, NULL, finish_all, many);
    pthread_join(thread, NULL);
    MPI_Waitall(2, old, MPI_STATUSES_IGNORE);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*take_step)(long);
    } ways[] = {{"comms", comms},   {"overlaps", overlaps}, {"chain", chain},
                {"groups", groups}, {"windows", windows},   {"helpers", helpers},
                {"floods", floods}, {"refusals", refusals}};
    struct rusage usage;
    size_t way = 0;
    int level;

    while (strcmp(ways[way].name, argv[1]) != 0)
        way++;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (long step = 0, steps = strtol(argv[2], NULL, 10); step < steps; step++) {
        ways[way].take_step(step);
        work();
    }
    getrusage(RUSAGE_SELF, &usage);
    if (rank == 0)
        printf("%ld\n", usage.ru_maxrss);
    fflush(stdout);
    MPI_Barrier(MPI_COMM_WORLD);
    if (argc > 3)
        raise(SIGKILL);
    MPI_Finalize();
    return 0;
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)
