/* Each rank allocates one MiB more than the one before it. */
#include <mpi.h>
#include <stdlib.h>

static void *volatile block;

int main(int argc, char **argv)
{
    int rank;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    block = malloc((size_t)(rank + 1) << 20);
    free(block);
    return MPI_Finalize();
}
