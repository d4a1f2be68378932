/* Following a call stack from a signal handler. */
#ifndef TPROF_SAMPLER_SAMPLE_UNWIND_H
#define TPROF_SAMPLER_SAMPLE_UNWIND_H
#include "libtrace/sampler/frames/rule.h"

#include <stddef.h>
#include <stdint.h>
#include <ucontext.h>

#define UNWIND_CACHE_BITS 9

struct cached_rule {
    struct frame_rule rule;
    uint64_t module; /* code address minus address, which changes if the module does */
};

/* The rules that one thread has met. All zeros is empty. */
struct unwind_cache {
    struct cached_rule rules[1 << UNWIND_CACHE_BITS];
};

/* Stores the code addresses of the interrupted stack, innermost first, and returns how many: at
 * least 1, at most SAMPLES_MAX_FRAMES. The last is SAMPLES_UNKNOWN_CALLERS if the stack has more
 * frames that were not followed. `stack_pointers` gets the stack pointer of each frame.
 * It takes no lock of the loader or the allocator, and no stack makes it fault. */
size_t sample_unwind(struct unwind_cache *cache, const ucontext_t *context, uint64_t *frames,
                     uintptr_t *stack_pointers);

#endif
