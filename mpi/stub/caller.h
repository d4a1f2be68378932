/* What the stub tells an adapter about the call that it forwards. */
#ifndef MPI_STUB_CALLER_H
#define MPI_STUB_CALLER_H
#include "libtrace/adapter.h"

struct caller {
    const void *site;         /* the return address */
    const void *const *stack; /* the caller's stack pointer */
};

extern TPROF_EXPORT TPROF_THREAD_LOCAL struct caller tprof_mpi_caller;

#endif
