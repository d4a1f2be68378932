/* Finds the line of the program to which an I/O call is attributed. */
#ifndef TPROF_IO_SITE_H
#define TPROF_IO_SITE_H
#include <stdbool.h>

/* `site` is the return address of a wrapper that is running on this thread. If it lies in the
 * run-time library of C++ or Fortran, the result is that of the program's call into the library. */
const void *site_in_program(const void *site);

/* Whether the MPI library made the call for itself. Inside an MPI call that is assumed, unless the
 * call comes from the executable, as it does from a signal handler of the program. */
bool site_is_mpi_library(const void *site);

#endif
