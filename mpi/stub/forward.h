/* The stub is the library that programs load. It defines every MPI function, as MPI_Name and as
 * PMPI_Name, and forwards each call to the adapter for the MPI that the process has loaded. It
 * needs no mpi.h: each argument of an MPI function is an integer or a pointer, so it is passed on
 * as one word. */
#ifndef TPROF_MPI_STUB_FORWARD_H
#define TPROF_MPI_STUB_FORWARD_H
#include "mpi/stub/caller.h"

typedef uintptr_t word;

/* Returns the function that serves `name`, never NULL. Unless no library has that name yet, the
 * function is also stored in `*slot` for later calls. */
void *stub_resolve(void **slot, const char *name) __attribute__((cold));

/* The name is exported as the library's first version, and not as a default one. The dynamic
 * linker binds a program's calls to such a symbol, but dlsym and the static linker pass it over, so
 * code that asks them for an MPI function gets the answer that it would get untraced. */
#define FORWARD(result, name, parameters, arguments)                                               \
    TPROF_EXPORT result forward_##name parameters                                                  \
    {                                                                                              \
        static void *slot;                                                                         \
        void *target = __atomic_load_n(&slot, __ATOMIC_ACQUIRE);                                   \
                                                                                                   \
        if (target == NULL)                                                                        \
            target = stub_resolve(&slot, #name);                                                   \
        tprof_mpi_caller = THIS_CALLER;                                                            \
        return ((__typeof__(forward_##name) *)target)arguments; /* NOLINT: a list */               \
    }                                                                                              \
    __asm__(".symver forward_" #name ", " #name "@TPROF_MPI");

#endif
