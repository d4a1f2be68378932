/* A library that passes for a Fortran binding of MPI, and whose frame varies in size. */
#include <alloca.h>
#include <mpi.h>

char *lowest_address;

void pmpi_finalize_(void)
{
}

void mpi_barrier_(long frame_size)
{
    char *array = alloca(frame_size);

    lowest_address = array; /* NOLINT: it is only compared */
    PMPI_Barrier(MPI_COMM_WORLD);
    __asm__ volatile("" : : "r"(array) : "memory");
}
