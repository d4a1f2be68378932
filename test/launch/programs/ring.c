/* ring [GATE]: each rank passes a word to the next ten times, and rank 0 prints the number of
 * ranks. With GATE, each then writes its process id to GATE.RANK and waits until the file GATE
 * exists.
 *
 * A script may hide PMI_RANK from tprof as HIDDEN_PMI_RANK, which is put back for MPI. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void pass_gate(const char *gate, int rank)
{
    char name[256], draft[256];

    snprintf(name, sizeof name, "%s.%d", gate, rank);
    snprintf(draft, sizeof draft, "%s.%d.new", gate, rank);

    FILE *file = fopen(draft, "w");

    fprintf(file, "%d\n", getpid());
    fclose(file);
    rename(draft, name);
    while (access(gate, F_OK) != 0)
        usleep(10000);
}

int main(int argc, char **argv)
{
    const char *hidden = getenv("HIDDEN_PMI_RANK");
    int rank, size, word = 0;

    if (hidden != NULL)
        setenv("PMI_RANK", hidden, 1);
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int i = 0; i < 10; i++)
        MPI_Sendrecv_replace(&word, 1, MPI_INT, (rank + 1) % size, 0, (rank + size - 1) % size, 0,
                             MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (argc > 1)
        pass_gate(argv[1], rank);
    if (rank == 0)
        printf("%d\n", size);
    return MPI_Finalize();
}
