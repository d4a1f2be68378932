/* Tells the program's callbacks from the MPI library that runs them. MPI is given a relay in place
 * of each callback, and what happens inside the relay counts as the program's own work. */
#ifndef TPROF_MPI_CALLBACK_H
#define TPROF_MPI_CALLBACK_H
#include "mpi/call.h"

/* Returns what `call` must give to MPI in place of the callback `function`. */
word callback_relay(const struct mpi_call *call, word function);
#define CALLBACK(call, function) ((__typeof__(function))callback_relay(call, (word)(function)))

/* Whether `address` is where callbacks return to. A callback that ends in an MPI call may have left
 * its own frame by then, so that the call seems to come from there. */
bool is_in_relay(uintptr_t address);

#endif
