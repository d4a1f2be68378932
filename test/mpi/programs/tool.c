/* A library that uses MPI's profiling interface, as other tools do. */
#include <mpi.h>
#include <stdio.h>

static int calls;

int MPI_Sendrecv_replace(void *buffer, int count, MPI_Datatype type, int to, int to_tag, int from,
                         int from_tag, MPI_Comm comm, MPI_Status *status)
{
    calls++;
    return PMPI_Sendrecv_replace(buffer, count, type, to, to_tag, from, from_tag, comm, status);
}

int MPI_Finalize(void)
{
    printf("the tool saw %d calls\n", calls);
    return PMPI_Finalize();
}
