/* Tells which loaded module is which library. See module.h for what this must not call. */
#ifndef TPROF_MPI_STUB_IDENTIFY_H
#define TPROF_MPI_STUB_IDENTIFY_H
#include "mpi/stub/forward.h"
#include "mpi/stub/module.h"

bool module_is_library(const struct module *module, const struct library *library);

#endif
