/* Takes a thread's own call stack at a few nanoseconds a frame, without frame pointers.
 *
 * Only new frames are walked (walk.h), and the way through them is cached: steps.h says how, and
 * when a cached answer can be wrong. This takes no lock of its own, allocates nothing and opens no
 * descriptor. */
#ifndef TPROF_UNWIND_H
#define TPROF_UNWIND_H
#include "libtrace/unwind/caller.h"

#define MAX_FRAMES 24

struct call_stack {
    uint32_t depth;
    uintptr_t frames[MAX_FRAMES]; /* return addresses, innermost first */
};

/* Fills `stack` with `first` and its callers. `first` is as for walk_stack. */
void unwind(struct call_stack *stack, struct caller first);

#endif
