/* A tool that finds the functions below it with dlsym. With -DBOTH_NAMES it defines their PMPI_
 * names too, as Darshan does. */
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>

#ifdef BOTH_NAMES
#define NEXT(name) ((__typeof__(MPI_##name) *)dlsym(RTLD_NEXT, "PMPI_" #name))
#pragma weak PMPI_Init = MPI_Init
#pragma weak PMPI_Sendrecv_replace = MPI_Sendrecv_replace
#pragma weak PMPI_Finalize = MPI_Finalize
#else
#define NEXT(name) ((__typeof__(MPI_##name) *)dlsym(RTLD_NEXT, "MPI_" #name))
#endif

static int calls;

int MPI_Init(int *argc, char ***argv)
{
    calls++;
    return NEXT(Init)(argc, argv);
}

int MPI_Sendrecv_replace(void *buffer, int count, MPI_Datatype type, int to, int to_tag, int from,
                         int from_tag, MPI_Comm comm, MPI_Status *status)
{
    calls++;
    return NEXT(Sendrecv_replace)(buffer, count, type, to, to_tag, from, from_tag, comm, status);
}

int MPI_Finalize(void)
{
    printf("the tool saw %d calls\n", calls);
    return NEXT(Finalize)();
}
