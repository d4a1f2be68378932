/* Makes test/record/fixtures: a little of each kind of record, on two ranks of two threads. With
 * an argument, both ranks die by SIGKILL inside `finale`. */
#include "common.h"

#include <mpi.h>

#ifndef STEPS
#define STEPS 600
#endif

LEAF(step)

TRACED void talk(int rank)
{
    double out[4] = {0}, in[4];
    MPI_Request request;
    MPI_Comm twin;
    int has_come;

    MPI_Comm_dup(MPI_COMM_WORLD, &twin);
    for (int i = 0; i < 10; i++)
        MPI_Iprobe(1 - rank, 99, twin, &has_come, MPI_STATUS_IGNORE);
    MPI_Irecv(in, 4, MPI_DOUBLE, 1 - rank, 0, twin, &request);
    MPI_Send(out, 4, MPI_DOUBLE, 1 - rank, 0, twin);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Allreduce(out, in, 4, MPI_DOUBLE, MPI_SUM, twin);
    MPI_Comm_free(&twin);
}

TRACED void save(int rank)
{
    int fd = open(rank == 0 ? "first.dat" : "second.dat", O_CREAT | O_WRONLY, 0666);

    if (write(fd, "0123456789", 10) != 10)
        abort();
    close(fd);
}

TRACED void finale(int dies)
{
    MPI_Barrier(MPI_COMM_WORLD);
    usleep(100000);
    if (dies)
        raise(SIGKILL);
}

int main(int argc, char **argv)
{
    int rank;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < STEPS; i++)
        step();
#pragma omp parallel num_threads(2)
    {
#pragma omp task
        step();
#pragma omp critical
        step();
    }
    talk(rank);
    save(rank);
    finale(argc > 1);
    MPI_Finalize();
    return 0;
}
