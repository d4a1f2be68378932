/* Finds the line of the program to which an I/O call is attributed. */
#ifndef TPROF_IO_SITE_H
#define TPROF_IO_SITE_H

/* `site` is the return address of a wrapper that is running on this thread. If it lies in the
 * run-time library of C++ or Fortran, the result is that of the program's call into the library. */
const void *site_in_program(const void *site);

#endif
