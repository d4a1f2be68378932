// Throws from an error handler, and then calls a barrier from much deeper in the stack.
#define OMPI_SKIP_MPICXX
#include <mpi.h>

static void throw_error(MPI_Comm *, int *error, ...)
{
    throw *error;
}

static void deep_barrier()
{
    volatile char room[4096];

    room[0] = 0;
    MPI_Barrier(MPI_COMM_WORLD);
    room[1] = room[0];
}

int main()
{
    MPI_Errhandler handler;

    MPI_Init(nullptr, nullptr);
    MPI_Comm_create_errhandler(throw_error, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    try {
        MPI_Send(nullptr, 0, MPI_INT, 99, 0, MPI_COMM_WORLD);
    } catch (int) {
        deep_barrier();
    }
    return MPI_Finalize();
}
