/* A library that starts MPI in its constructor, which runs before those of tprof. */
#include <mpi.h>
#include <stddef.h>

__attribute__((constructor)) static void start(void)
{
    int word = 0;

    MPI_Init(NULL, NULL);
    MPI_Sendrecv_replace(&word, 1, MPI_INT, 0, 0, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

int main(void)
{
    return MPI_Finalize();
}
