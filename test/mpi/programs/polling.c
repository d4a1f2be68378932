/* Polls in vain, with work between the polls. Prints the seconds that the polls took.
 * Then it tests a request that is over. */
#include <mpi.h>
#include <stdio.h>

int main(void)
{
    MPI_Request request;
    int word, flag;
    double polling = 0;

    MPI_Init(NULL, NULL);
    MPI_Irecv(&word, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
    for (int i = 0; i < 100000; i++) {
        double start = MPI_Wtime();

        MPI_Test(&request, &flag, MPI_STATUS_IGNORE);
        MPI_Iprobe(0, 1, MPI_COMM_WORLD, &flag, MPI_STATUS_IGNORE);
        polling += MPI_Wtime() - start;
        for (volatile int work = 0; work < 1000; work++)
            continue;
    }
    MPI_Send(&flag, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (int i = 0; i < 1000; i++)
        MPI_Testany(1, &request, &word, &flag, MPI_STATUS_IGNORE);
    printf("%.9f\n", polling);
    return MPI_Finalize();
}
