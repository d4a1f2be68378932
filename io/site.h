/* Finds the line of the program to which an I/O call is attributed. */
#ifndef TPROF_IO_SITE_H
#define TPROF_IO_SITE_H
#include <stdbool.h>

/* `site` is the return address of a wrapper that is running on this thread. If it lies in a
 * library, such as HDF5 or the run-time library of Fortran, the result is that of the program's
 * call into the library, if there is one. */
const void *site_in_program(const void *site);

/* The same for a call that joins a batch, but it stays in the run-time library of a language. Those
 * make a call for each character, which must take the wrappers' quick path. */
const void *site_of_batch(const void *site);

/* Whether the MPI library made the call for itself. Inside an MPI call that is assumed, unless the
 * call comes from the executable, as it does from a signal handler of the program. */
bool site_is_mpi_library(const void *site);

/* Whether the call is that of the thread with which librt serves an aio_fsync, before glibc 2.34.
 */
bool site_is_aio_helper(const void *site);

#endif
