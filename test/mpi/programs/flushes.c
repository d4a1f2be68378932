/* Rank 0 flushes transfers to itself, first alone and then while many to rank 1 are pending. It
 * prints the processor time of both rounds. */
#include <mpi.h>
#include <stdio.h>
#include <time.h>

enum {
    FLUSHES = 5000,
    PENDING = 50000
};

static const long one = 1;

static double time_flushes(MPI_Win window)
{
    struct timespec begin, end;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &begin);
    for (int i = 0; i < FLUSHES; i++) {
        MPI_Accumulate(&one, 1, MPI_LONG, 0, 0, 1, MPI_LONG, MPI_SUM, window);
        MPI_Win_flush(0, window);
    }
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &end);
    return (double)(end.tv_sec - begin.tv_sec) + (double)(end.tv_nsec - begin.tv_nsec) * 1e-9;
}

int main(void)
{
    MPI_Win window;
    long *base;
    int rank;

    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_allocate(sizeof *base, sizeof *base, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &window);
    MPI_Win_lock_all(0, window);
    if (rank == 0) {
        double alone = time_flushes(window);

        for (int i = 0; i < PENDING; i++)
            MPI_Accumulate(&one, 1, MPI_LONG, 1, 0, 1, MPI_LONG, MPI_SUM, window);
        printf("%f %f\n", alone, time_flushes(window));
    }
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
    return MPI_Finalize();
}
