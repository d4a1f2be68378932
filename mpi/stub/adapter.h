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
    const char *name; /* `symbol`, or the library's name for the function; NULL if it is unused */
    void *original;   /* NULL if the library lacks the function */
    void *alias;      /* the original of the name without the P */
    void *target;     /* what `code` calls, once that is known */
};

/* After the forwarders of the functions that an adapter knows, there are spare ones without a
 * `symbol`, for the library's other functions. Their parameters are unknown, so they pass on more
 * words than any function of MPI has, and then the forwarder itself. */
#define MAX_OTHER_FUNCTIONS 320
#define OTHER_WORDS 14
#define OTHER_PARAMETERS                                                                           \
    word a1, word a2, word a3, word a4, word a5, word a6, word a7, word a8, word a9, word a10,     \
        word a11, word a12, word a13, word a14
#define OTHER_ARGUMENTS a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14

/* Who made the call that the stub forwards. */
struct mpi_caller {
    struct caller frame;
    uintptr_t frame_pointer; /* what the register held, whether or not the caller uses it as one */
};
extern TPROF_EXPORT TPROF_THREAD_LOCAL struct mpi_caller tprof_mpi_caller;

/* The adapter defines this, and the stub calls it before any wrapper. `functions` is in the order
 * of the adapter's declarations, and `library` is from dlopen. False if it cannot serve that. */
TPROF_EXPORT bool tprof_mpi_adapter_start(const struct forwarder *functions, void *library);

#endif
