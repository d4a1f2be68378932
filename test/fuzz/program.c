/* Makes a few records of each kind in each of its steps, for seeds, and then kills itself. */
#include <fcntl.h>
#include <mpi.h>
#include <signal.h>
#include <stdlib.h>
#include <tprof.h>
#include <unistd.h>

#define STEPS 120

static void *volatile block;

static __attribute__((noinline)) void allocate(int step)
{
    block = malloc((size_t)(step + 1) << 16);
    free(block);
}

static __attribute__((noinline)) void exchange(int rank, int size, MPI_Win window)
{
    int sent = 0, received, is_done;
    MPI_Request requests[2];

    MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, &requests[0]);
    MPI_Test(&requests[0], &is_done, MPI_STATUS_IGNORE);
    MPI_Isend(&sent, 1, MPI_INT, (rank + 1) % size, 1, MPI_COMM_WORLD, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Allreduce(&sent, &received, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    MPI_Put(&sent, 1, MPI_INT, rank, 0, 1, MPI_INT, window);
    MPI_Win_fence(0, window);
}

static __attribute__((noinline)) void share_out(void)
{
#pragma omp parallel num_threads(2)
#pragma omp task
#pragma omp critical
    block = NULL;
}

static __attribute__((noinline)) void save(void)
{
    int file = open("saved", O_WRONLY | O_CREAT, 0600);

    if (write(file, "step", 4) != 4)
        abort();
    close(file);
}

int main(void)
{
    int rank, size, *cell;
    MPI_Win window;

    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Win_allocate(sizeof *cell, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &cell, &window);
    MPI_Win_fence(0, window);
    for (int step = 0; step < STEPS; step++) {
        tprof_begin("solve");
        allocate(step);
        share_out();
        exchange(rank, size, window);
        tprof_end("solve");
        save();
        usleep(1000);
    }
    tprof_pause();
    tprof_resume();
    MPI_Barrier(MPI_COMM_WORLD);
    return raise(SIGKILL);
}
