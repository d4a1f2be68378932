/* The variable in which the stub tells an adapter who made the call that it forwards. */
#ifndef TPROF_MPI_STUB_CALLER_H
#define TPROF_MPI_STUB_CALLER_H
#include "libtrace/adapter.h"
#include "libtrace/unwind/caller.h"

extern TPROF_EXPORT TPROF_THREAD_LOCAL struct caller tprof_mpi_caller;

#endif
