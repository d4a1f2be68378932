/* A frame on a thread's stack, as the function that it has called sees it. */
#ifndef TPROF_UNWIND_CALLER_H
#define TPROF_UNWIND_CALLER_H
#include <stdbool.h>
#include <stdint.h>

struct caller {
    uintptr_t address;       /* the return address of the call */
    uintptr_t stack_pointer; /* the caller's stack pointer at the call */
};

/* The caller of the function in which this macro is written. */
#define THIS_CALLER                                                                                \
    ((struct caller){(uintptr_t)__builtin_return_address(0), (uintptr_t)__builtin_dwarf_cfa()})

/* On x86-64, a call leaves its return address just below the caller's stack pointer. */
static inline uintptr_t word_below(uintptr_t stack_pointer)
{
    return ((const uintptr_t *)stack_pointer)[-1];
}

static inline bool has_address_on_stack(struct caller caller)
{
    return word_below(caller.stack_pointer) == caller.address;
}

#endif
