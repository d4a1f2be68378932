/* A frame on a thread's stack, as the function that it has called sees it. */
#ifndef TPROF_UNWIND_CALLER_H
#define TPROF_UNWIND_CALLER_H
#include <stdint.h>

struct caller {
    uintptr_t address;       /* the return address of the call */
    uintptr_t stack_pointer; /* the caller's stack pointer at the call */
};

/* The caller of the function in which this macro is written. */
#define THIS_CALLER                                                                                \
    ((struct caller){(uintptr_t)__builtin_return_address(0), (uintptr_t)__builtin_dwarf_cfa()})

#endif
