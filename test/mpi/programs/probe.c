/* Looks for MPI's functions by weak references and by dlsym, as libraries do, and uses them if they
 * exist. Open MPI 4 has no MPI_Bcast_c. With -DNEEDS_ALL, the references are not weak. With an
 * argument, it also prints the library that has MPI_Init. */
#include <dlfcn.h>
#include <stdio.h>

#ifdef NEEDS_ALL
#define WEAK
#else
#define WEAK __attribute__((weak))
#endif

WEAK int MPI_Init(int *argc, char ***argv);
WEAK int MPI_Initialized(int *flag);
WEAK int PMPI_Finalized(int *flag);
WEAK int MPI_Finalize(void);
WEAK int MPI_Bcast_c(void);
WEAK int PMPI_Bcast_c(void);
WEAK void mpi_comm_get_attr_(void);

/* The loader writes this address into read-only data. */
int (*const queries[])(int *) = {PMPI_Finalized};

static void look(const char *name, void *reference)
{
    printf("%s %d %d\n", name, reference != NULL, dlsym(RTLD_DEFAULT, name) != NULL);
}

#define LOOK(name) look(#name, (void *)(name))

int main(int argc, char **argv)
{
    volatile int first = 0;
    int flag = 0;
    Dl_info library;

    LOOK(MPI_Init);
    LOOK(MPI_Bcast_c);
    LOOK(PMPI_Bcast_c);
#ifndef NEEDS_ALL
    LOOK(mpi_comm_get_attr_);
#endif
    if (MPI_Init == NULL || MPI_Initialized == NULL || MPI_Finalize == NULL)
        return 0;
    if (argc > 1 && dladdr((void *)MPI_Init, &library))
        puts(library.dli_fname);
    MPI_Init(&argc, &argv);
    MPI_Initialized(&flag);
    queries[first](&flag);
    return MPI_Finalize();
}
