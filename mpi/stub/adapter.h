/* What the stub and an adapter know of each other. */
#ifndef TPROF_MPI_STUB_ADAPTER_H
#define TPROF_MPI_STUB_ADAPTER_H
#include "libtrace/adapter.h"
#include "libtrace/unwind/caller.h"

/* An argument of an MPI function or of a callback. Each is an integer or a pointer. */
typedef uintptr_t word;

/* One function of the MPI library, and the function of the stub that takes its place. */
struct forwarder {
    const char *symbol;  /* if it starts with P or p, the name without that is replaced too */
    const char *wrapper; /* the name of the adapter's function */
    void *code;
    void *original; /* NULL if the library lacks the function */
    void *alias;    /* the original of the name without the P */
    void *target;   /* what `code` calls, once that is known */
};

/* Who made the call that the stub forwards. */
struct mpi_caller {
    struct caller frame;
    uintptr_t frame_pointer; /* what the register held, whether or not the caller uses it as one */
};
extern TPROF_EXPORT TPROF_THREAD_LOCAL struct mpi_caller tprof_mpi_caller;

/* The adapter defines this, and the stub calls it before any wrapper. `functions` is in the order
 * of the library's declarations. */
TPROF_EXPORT void tprof_mpi_adapter_start(const struct forwarder *functions);

#endif
