/* A library that passes for a Fortran binding of MPI, and whose frame varies in size. */
#include <alloca.h>
#include <mpi.h>

void pmpi_finalize_(void)
{
}

/* Returns how far its array lies below `reference`, an address on the stack. */
long mpi_barrier_(long frame_size, const void *reference)
{
    char *array = alloca(frame_size);

    PMPI_Barrier(MPI_COMM_WORLD);
    __asm__ volatile("" : : "r"(array) : "memory");
    return (const char *)reference - array;
}
