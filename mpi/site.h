/* Telling who made an MPI call: the program, a Fortran binding for it, or MPI for itself. */
#ifndef TPROF_MPI_SITE_H
#define TPROF_MPI_SITE_H
#include "mpi/functions.h"
#include "mpi/stub/caller.h"

/* The return address in the program, beyond any Fortran binding. NULL if the program did not ask
 * for this call: a binding added it, or the library made it. */
const void *site_in_program(const struct caller *caller, enum function function);

#endif
