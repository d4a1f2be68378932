/* Tells who made an MPI call: the program, a Fortran binding on the program's behalf, or MPI for
 * itself. */
#ifndef TPROF_MPI_SITE_H
#define TPROF_MPI_SITE_H
#include "mpi/functions.h"
#include "mpi/stub/adapter.h"

/* Returns the return address in the program, beyond any binding, tool or library. Returns NULL if
 * the program did not ask for this call, because a binding or the library made it for itself. */
const void *site_in_program(const struct caller *caller, enum function function);

#endif
