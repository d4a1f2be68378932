/* The stub is the library that programs load. It defines no MPI symbol, so a program finds exactly
 * the functions that it finds untraced. Once an MPI library is loaded, redirect.c makes that
 * library's own symbols lead to forwarders, which pass each call on to the adapter for the library.
 * A forwarder needs no mpi.h, since it passes each argument on as one word. */
#ifndef TPROF_MPI_STUB_FORWARD_H
#define TPROF_MPI_STUB_FORWARD_H
#include "common/base/compiler.h"
#include "mpi/stub/adapter.h"

enum library_kind {
    LIBRARY_MPI,     /* an ABI that has an adapter; `mark` is the soname that it was built for */
    LIBRARY_BINDING, /* a Fortran binding; `mark` is a function that only such a binding has */
    LIBRARY_UNKNOWN  /* any other MPI; `mark` is a function that every MPI has */
};

struct library {
    enum library_kind kind;
    const char *abi, *mark;
    struct forwarder *forwarders;
    size_t count;
    bool is_redirected;
    void *adapter;
    const char *path;    /* of the module that was redirected */
    size_t beyond_spare; /* its functions for which no spare forwarder was left */
};

/* generate/stub.awk defines these. The list is in the order of the kinds, and ends with NULL. */
extern struct library *const libraries[];

/* The first MPI with an adapter whose calls lead to the stub, or NULL. */
struct library *redirected_mpi(void);

/* Sets the targets of all the library's forwarders, and returns that of `forwarder`. */
void *stub_resolve(struct library *library, struct forwarder *forwarder) __attribute__((cold));

/* The first call takes a function of its own, so that the later ones save no registers. */
#define FORWARD(library, index, result, parameters, arguments, extra)                              \
    __attribute__((cold, noinline)) static result library##_##index##_first parameters             \
    {                                                                                              \
        struct forwarder *self = &library##_forwarders[index];                                     \
                                                                                                   \
        return ((result(*)())stub_resolve(&(library), self))(UNPARENTHESIZE arguments extra);      \
    }                                                                                              \
    static result library##_##index parameters                                                     \
    {                                                                                              \
        struct forwarder *self = &library##_forwarders[index];                                     \
        result (*target)() = LOAD(self->target);                                                   \
                                                                                                   \
        tprof_mpi_caller.frame = THIS_CALLER;                                                      \
        tprof_mpi_caller.frame_pointer = *(const uintptr_t *)__builtin_frame_address(0);           \
        if (UNLIKELY(target == NULL))                                                              \
            return library##_##index##_first arguments;                                            \
        return target(UNPARENTHESIZE arguments extra);                                             \
    }

/* The words that a call passes in registers. Any further ones begin at the caller's stack pointer.
 */
#ifdef __x86_64__
#define REGISTER_WORDS 6
#define REGISTER_PARAMETERS word a1, word a2, word a3, word a4, word a5, word a6
#define REGISTER_ARGUMENTS a1, a2, a3, a4, a5, a6
#else
#define REGISTER_WORDS 8
#define REGISTER_PARAMETERS word a1, word a2, word a3, word a4, word a5, word a6, word a7, word a8
#define REGISTER_ARGUMENTS a1, a2, a3, a4, a5, a6, a7, a8
#endif

/* A spare forwarder. There are many, so they share most of their code. */
word stub_forward_other(const word *in_registers, struct library *library,
                        struct forwarder *forwarder);

#define FORWARD_OTHER(library, index)                                                              \
    static word library##_##index(REGISTER_PARAMETERS)                                             \
    {                                                                                              \
        tprof_mpi_caller.frame = THIS_CALLER;                                                      \
        tprof_mpi_caller.frame_pointer = *(const uintptr_t *)__builtin_frame_address(0);           \
        return stub_forward_other((word[]){REGISTER_ARGUMENTS}, &(library),                        \
                                  &library##_forwarders[index]);                                   \
    }

/* The `extra` of a Fortran routine's forwarder. */
#define AND_ORIGINAL , self->original

#endif
