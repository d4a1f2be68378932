/* Call stacks at a few nanoseconds a frame, with no frame pointers.
 *
 * The compiler's unwinder takes some hundred nanoseconds a frame. But a frame that is found again
 * at the same return address and the same stack pointer has the same size, and its caller's address
 * in the same place. That is remembered, and the unwinder is asked only about a new frame. Since
 * the stack pointer is part of the key, no address is read that was not read on that stack before.
 *
 * The exception is a frame with alloca or an automatic array that two call paths bring to the very
 * same stack pointer: beyond it, the stack may be that of the other path.
 *
 * It takes no lock of its own, allocates nothing and opens no descriptor. */
#ifndef TPROF_UNWIND_H
#define TPROF_UNWIND_H
#include <stdint.h>

#define MAX_FRAMES 24

struct stack {
    uint32_t depth;
    uintptr_t frames[MAX_FRAMES]; /* return addresses, innermost first */
};

/* A function's caller: where it goes on, and its stack pointer at the call. */
struct caller {
    uintptr_t address, stack_pointer;
};

#define THIS_CALLER                                                                                \
    ((struct caller){(uintptr_t)__builtin_return_address(0), (uintptr_t)__builtin_dwarf_cfa()})

/* `first` is the caller of a function that is still running on this thread. A stack ends early at
 * a signal handler's frame, and at code without unwind tables. */
void unwind(struct stack *stack, struct caller first);

#endif
