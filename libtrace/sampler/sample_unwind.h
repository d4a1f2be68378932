/* Following a call stack from a signal handler. */
#ifndef TPROF_SAMPLER_SAMPLE_UNWIND_H
#define TPROF_SAMPLER_SAMPLE_UNWIND_H
#include <stddef.h>
#include <stdint.h>
#include <ucontext.h>

#define UNWINDER_LIBRARY "libtrace-samples.so"
#define UNWINDER_SYMBOL "tprof_unwinder"

struct unwinder {
    size_t cache_size; /* each thread passes this many bytes as `cache`, zeroed at first */

    /* Stores the code addresses of the interrupted stack, innermost first, and returns how many:
     * at least 1, at most SAMPLES_MAX_FRAMES. The last is SAMPLES_UNKNOWN_CALLERS if the stack has
     * more frames that were not followed. `stack_pointers` gets the stack pointer of each frame.
     * It takes no lock of the loader or the allocator, and no stack makes it fault. */
    size_t (*unwind)(void *cache, const ucontext_t *context, uint64_t *frames,
                     uintptr_t *stack_pointers);
};

#endif
