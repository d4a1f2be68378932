/* exchange STEPS [late]: each step sends a message to itself. Then `late` computes for 0.2 s. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

__attribute__((noinline)) void late_phase(void)
{
    volatile double sum = 0;

    for (clock_t end = clock() + CLOCKS_PER_SEC / 5; clock() < end;)
        for (int i = 0; i < 200000; i++)
            sum += i;
}

int main(int argc, char **argv)
{
    double sent[64] = {0}, received[64], one = 1, sum;
    MPI_Request requests[2];
    int rank;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (long step = strtol(argv[1], NULL, 10); step > 0; step--) {
        MPI_Irecv(received, 64, MPI_DOUBLE, rank, 0, MPI_COMM_WORLD, &requests[0]);
        MPI_Isend(sent, 64, MPI_DOUBLE, rank, 0, MPI_COMM_WORLD, &requests[1]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        MPI_Allreduce(&one, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_SELF);
    }
    if (argc > 2 && rank == 0)
        late_phase();
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
    if (rank == 0)
        puts("done");
    return 0;
}
