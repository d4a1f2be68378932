/* Ways to hang, and ways to be slow without hanging: scenes NAME. Each rank writes its pid to
 * ready.N when it is about to stand still. Those that get on do so for ever. */
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE
#define OWN __attribute__((noinline))

enum {
    LARGE = 1 << 20
};

static int rank, size, next, previous, word;
static char large[LARGE];
static volatile double sink;

static void ready(void)
{
    char name[32];

    snprintf(name, sizeof name, "ready.%d", rank);

    FILE *out = fopen(name, "w");

    fprintf(out, "%d\n", (int)getpid());
    fclose(out);
}

OWN static void receive(int peer, int tag, MPI_Comm comm)
{
    MPI_Recv(&word, 1, MPI_INT, peer, tag, comm, IGNORE); /* receive */
}

OWN static void spin(long rounds)
{
    for (long i = 0; i != rounds; i++)
        sink = sink * 0.5 + 1;
}

OWN static void doze(void)
{
    for (;;)
        sleep(100);
}

static void wildcard(void)
{
    receive(MPI_ANY_SOURCE, 9, WORLD);
}

static void sends(void)
{
    MPI_Send(large, LARGE, MPI_CHAR, next, 7, WORLD);
}

/* A message with the wanted tag was received long before. */
static void tags(void)
{
    MPI_Sendrecv_replace(&word, 1, MPI_INT, next, 100, previous, 100, WORLD, IGNORE);
    for (int i = 0; i < atoi(getenv("STEPS") ?: "0"); i++)
        MPI_Sendrecv_replace(&word, 1, MPI_INT, rank, 1, rank, 1, WORLD, IGNORE);
    ready();
    if (rank == 0)
        MPI_Send(&word, 1, MPI_INT, 1, 101, WORLD);
    if (rank == 1)
        receive(0, 100, WORLD);
    MPI_Barrier(WORLD);
}

/* All sends are small. Rank 0 leaves out its message to rank 1, and waits for an answer. */
static void requests(void)
{
    MPI_Request all[4];
    int from[2];

    MPI_Irecv(&from[0], 1, MPI_INT, previous, 1, WORLD, &all[0]);
    MPI_Irecv(&from[1], 1, MPI_INT, next, 2, WORLD, &all[1]);
    MPI_Isend(&word, 1, MPI_INT, rank == 0 ? MPI_PROC_NULL : next, 1, WORLD, &all[2]);
    MPI_Isend(&word, 1, MPI_INT, previous, 2, WORLD, &all[3]);
    MPI_Waitall(4, all, MPI_STATUSES_IGNORE);
    MPI_Allreduce(MPI_IN_PLACE, &word, 1, MPI_INT, MPI_SUM, WORLD);
}

/* Each of four ranks waits for the next in another way. */
static void ways(void)
{
    MPI_Request request;
    int flag = 0;

    if (rank == 0) {
        MPI_Irecv(&word, 1, MPI_INT, next, 10, WORLD, &request);
        while (!flag)
            MPI_Test(&request, &flag, IGNORE);
    } else if (rank == 1) {
        for (; !flag; usleep(1000))
            MPI_Iprobe(next, 11, WORLD, &flag, IGNORE);
    } else if (rank == 2) {
        MPI_Probe(next, 12, WORLD, IGNORE);
    } else {
        MPI_Sendrecv(&flag, 1, MPI_INT, previous, 5, &word, 1, MPI_INT, next, 13, WORLD, IGNORE);
    }
}

/* The odd ranks form a communicator in reverse order, and deadlock there. The others get on. */
static void part(void)
{
    MPI_Comm half;
    int own;

    MPI_Comm_split(WORLD, rank % 2, -rank, &half);
    MPI_Comm_set_name(half, rank % 2 ? "odd" : "even");
    MPI_Comm_rank(half, &own);
    ready();
    if (rank % 2)
        receive(1 - own, 3, half);
    for (;; usleep(10000))
        MPI_Barrier(half);
}

/* Rank 0 makes one collective call more, which does not block. */
static void collectives(void)
{
    if (rank == 0)
        MPI_Bcast(&word, 1, MPI_INT, 0, WORLD);
    if (rank == 0)
        receive(1, 4, WORLD);
    MPI_Barrier(WORLD);
}

static void communicators(void)
{
    MPI_Comm copy;
    MPI_Request request;

    MPI_Comm_dup(WORLD, &copy);
    MPI_Comm_set_name(copy, "copy");
    ready();
    if (rank == 0)
        MPI_Barrier(WORLD);
    MPI_Ibarrier(copy, &request);
    MPI_Wait(&request, IGNORE);
}

static void meetings(void)
{
    MPI_Win window;
    MPI_File file;
    void *base;

    MPI_Win_allocate(8, 1, MPI_INFO_NULL, WORLD, &base, &window);
    MPI_File_open(WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    ready();
    if (rank == 0)
        MPI_Win_fence(0, window);
    MPI_File_write_ordered(file, &word, 1, MPI_INT, IGNORE);
}

/* Rank 1 could still send what rank 0 wants from anyone. */
static void computes(void)
{
    if (rank == 1)
        spin(-1);
    receive(rank == 0 ? MPI_ANY_SOURCE : 0, 9, WORLD);
}

static void sleeps(void)
{
    if (rank == 1)
        doze();
}

static int free_copy(MPI_Comm comm, int key, void *copy, void *state)
{
    (void)comm;
    (void)key;
    (void)state;
    return MPI_Comm_free(copy);
}

/* MPI_Finalize makes a call of its own through the attribute's callback, and then waits. */
static void finalizes(void)
{
    static MPI_Comm copy;
    int key;

    MPI_Comm_dup(MPI_COMM_SELF, &copy);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, free_copy, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, &copy);
    if (rank == 1)
        receive(0, 6, WORLD);
}

static void aborts(void)
{
    if (rank == 0) {
        usleep(300000);
        MPI_Abort(WORLD, 3);
    }
    MPI_Barrier(WORLD);
}

/* Without its launcher, Open MPI ends each rank from a thread of its own. */
static void orphans(void)
{
    MPI_Barrier(WORLD);
    if (rank == 0)
        kill(getppid(), SIGKILL);
    receive(next, 6, WORLD);
}

static void crashes(void)
{
    if (rank == 0) {
        usleep(300000);
        raise(SIGSEGV);
    }
    MPI_Barrier(WORLD);
}

/* With MPI_THREAD_MULTIPLE, a thread that has not called MPI so far may still send. */
static void *work(void *unused)
{
    spin(-1);
    return unused;
}

static void threads(void)
{
    pthread_t worker;

    pthread_create(&worker, NULL, work, NULL);
    receive(next, 1, WORLD);
}

static void *nap(void *forever)
{
    while (forever != NULL)
        sleep(100);
    return NULL;
}

/* It may as well be asleep. */
static void sleeper(void)
{
    pthread_t worker;

    pthread_create(&worker, NULL, nap, &word);
    receive(next, 1, WORLD);
}

/* But a thread that has ended will not send, and neither will an idle worker of OpenMP. */
static void idlers(void)
{
    pthread_t worker;

    pthread_create(&worker, NULL, nap, NULL);
    pthread_join(worker, NULL);
#ifdef _OPENMP
#pragma omp parallel num_threads(2)
    usleep(1000);
#endif
    receive(next, 1, WORLD);
}

static void steps(void)
{
    for (;;) {
        usleep(rank == 0 ? 200000 : 0);
        MPI_Barrier(WORLD);
    }
}

/* All look for a message that never comes, and work meanwhile. */
static void overlaps(void)
{
    for (int flag;; spin(100000))
        MPI_Iprobe(MPI_ANY_SOURCE, 1, WORLD, &flag, IGNORE);
}

static void writes(void)
{
    for (FILE *out = rank == 0 ? fopen("data", "w") : NULL; out != NULL; usleep(50000))
        if (write(fileno(out), large, 64) < 0)
            exit(1);
    MPI_Barrier(WORLD);
}

int main(int count, char **words)
{
    static const struct {
        const char *name;
        void (*play)(void);
        int says_when_ready;
    } scenes[] = {{"wildcard", wildcard, 0},
                  {"sends", sends, 0},
                  {"tags", tags, 1},
                  {"requests", requests, 0},
                  {"ways", ways, 0},
                  {"part", part, 1},
                  {"collectives", collectives, 0},
                  {"communicators", communicators, 1},
                  {"meetings", meetings, 1},
                  {"computes", computes, 0},
                  {"sleeps", sleeps, 0},
                  {"finalizes", finalizes, 0},
                  {"aborts", aborts, 0},
                  {"orphans", orphans, 0},
                  {"crashes", crashes, 0},
                  {"threads", threads, 0},
                  {"threads-asleep", sleeper, 0},
                  {"threads-idle", idlers, 0},
                  {"steps", steps, 0},
                  {"overlaps", overlaps, 0},
                  {"writes", writes, 0}};

    int level = strncmp(words[1], "threads", 7) == 0 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE;

    MPI_Init_thread(&count, &words, level, &level);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    next = (rank + 1) % size;
    previous = (rank + size - 1) % size;
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        if (strcmp(words[1], scenes[i].name) != 0)
            continue;
        if (!scenes[i].says_when_ready)
            ready();
        scenes[i].play();
    }
    MPI_Finalize();
    return 0;
}
