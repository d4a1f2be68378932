/* Walks a thread's own stack at a few nanoseconds a frame, without frame pointers.
 *
 * The compiler's unwinder takes some hundred nanoseconds a frame, so it is asked only about new
 * frames, and its answers are cached: steps.h says how, and when a cached answer can be wrong.
 * The walk takes no lock of its own, allocates nothing and opens no descriptor.
 *
 * In each function here, `first` is the caller of a function that is still running on this thread.
 * A stack ends early at a signal handler's frame, and at code without unwind tables. */
#ifndef TPROF_UNWIND_H
#define TPROF_UNWIND_H
#include "libtrace/unwind/steps.h"

#define MAX_FRAMES 24

struct call_stack {
    uint32_t depth;
    uintptr_t frames[MAX_FRAMES]; /* return addresses, innermost first */
};

/* Fills `stack` with `first` and its callers. */
void unwind(struct call_stack *stack, struct caller first);

/* Moves `frame` to its caller with the cache alone. Returns false if the caller is not known. */
static inline bool unwind_cached(struct caller *frame)
{
    union step step;

    if (!step_find(*frame, &step) || step.size == 0)
        return false;
    *frame = step_take(*frame, step);
    return true;
}

/* Asks the compiler's unwinder for the callers of `first`, and caches the way to each. `visit` gets
 * their return addresses, innermost first, until it returns false or the stack ends. */
void unwind_uncached(struct caller first, bool (*visit)(uintptr_t address, void *data), void *data);

#endif
