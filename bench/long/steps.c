/* steps COUNT KIND: two ranks exchange a message in each of COUNT steps. KIND says what is new at
 * every step: nothing, tag, communicator, open or thread. Rank 0 prints the bytes that the result
 * has before MPI_Finalize, and then the time of day at which it ends. */
#define _GNU_SOURCE 1
#include <fcntl.h>
#include <ftw.h>
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static long long disk_bytes;

static int add_file(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)path, (void)type, (void)place;
    disk_bytes += status->st_blocks * 512;
    return 0;
}

static void *look_up_rank(void *unused)
{
    int flag;

    MPI_Initialized(&flag);
    return unused;
}

static void step(const char *kind, int rank, long number)
{
    MPI_Comm comm = MPI_COMM_WORLD;
    int tag = strcmp(kind, "tag") == 0 ? (int)number : 0, sent = 0, received;
    pthread_t thread;

    if (strcmp(kind, "communicator") == 0)
        MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    if (strcmp(kind, "open") == 0)
        close(open("steps", O_RDONLY));
    if (strcmp(kind, "thread") == 0 && pthread_create(&thread, NULL, look_up_rank, NULL) == 0)
        pthread_join(thread, NULL);
    MPI_Sendrecv(&sent, 1, MPI_INT, 1 - rank, tag, &received, 1, MPI_INT, 1 - rank, tag, comm,
                 MPI_STATUS_IGNORE);
    if (comm != MPI_COMM_WORLD)
        MPI_Comm_free(&comm);
}

int main(int argc, char **argv)
{
    long count = strtol(argv[1], NULL, 10);
    struct timespec end;
    int rank, provided;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (long number = 0; number < count; number++)
        step(argv[2], rank, number);
    if (rank == 0)
        nftw("tprof-steps", add_file, 16, FTW_PHYS);
    MPI_Finalize();
    clock_gettime(CLOCK_REALTIME, &end);
    if (rank == 0)
        printf("%lld %lld.%09ld\n", disk_bytes, (long long)end.tv_sec, end.tv_nsec);
    return 0;
}
