/* steps COUNT [kill]: two ranks take COUNT steps. Each has a phase, three calls of `work`, a
 * message to the other rank and, in every hundredth, a parallel region with two more calls. */
#include <mpi.h>
#include <signal.h>
#include <stdlib.h>
#include <tprof.h>

static volatile int sink;

static __attribute__((noinline)) void work(int rounds)
{
    for (int i = 0; i < rounds; i++)
        sink = i;
}

static __attribute__((noinline)) void exchange(int rank, int step)
{
    char sent[64] = {0}, received[64];
    MPI_Request requests[2];

    MPI_Irecv(received, 64, MPI_CHAR, 1 - rank, 1, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(sent, step % 64, MPI_CHAR, 1 - rank, 1, MPI_COMM_WORLD, &requests[1]);
    work(50);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

static __attribute__((noinline)) void share_out(void)
{
#pragma omp parallel num_threads(2)
    work(100);
}

int main(int argc, char **argv)
{
    long count = strtol(argv[1], NULL, 10);
    int rank, provided;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int step = 0; step < count; step++) {
        work(100 + 100 * rank);
        tprof_begin("solve");
        work(200);
        if (step % 100 == 0)
            share_out();
        tprof_end("solve");
        if (step % 10 == 0)
            exchange(rank, step);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    if (argc > 2)
        raise(SIGKILL);
    MPI_Finalize();
    return 0;
}
