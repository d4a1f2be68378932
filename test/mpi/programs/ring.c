/* Passes a word round all ranks a hundred times. An argument is put back as PMI_RANK. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static volatile int work;

__attribute__((noinline)) static void before(void)
{
    work++;
}

__attribute__((noinline)) static void after(void)
{
    work++;
}

int main(int argc, char **argv)
{
    int rank, size, word = 0, sum = 0;

    before();
    if (argc > 1)
        setenv("PMI_RANK", argv[1], 1);
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int i = 0; i < 100; i++) {
        word++;
        MPI_Sendrecv_replace(&word, 1, MPI_INT, (rank + 1) % size, 0, (rank + size - 1) % size, 0,
                             MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    MPI_Reduce(&word, &sum, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%d\n", sum);
    MPI_Finalize();
    for (int i = 0; i <= rank; i++)
        after();
    return 0;
}
