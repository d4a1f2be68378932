/* Putting the words of a sampled stack together (common/format/samples.h). */
#ifndef TPROF_SAMPLER_SAMPLE_STACK_H
#define TPROF_SAMPLER_SAMPLE_STACK_H
#include "common/format/samples.h"
#include "libtrace/sampler/python/frames.h"
#include "libtrace/sampler/sample_unwind.h"

struct sampled_stack {
    size_t frames; /* how many of the words are frames */
    size_t depth;  /* of the frames and the calls */
    uint64_t words[SAMPLES_MAX_DEPTH];

    /* The rest is room to work in, and must be zero at first. */
    uint64_t unwound[SAMPLES_MAX_FRAMES];
    uintptr_t stack_pointers[SAMPLES_MAX_FRAMES];
    struct python_frames python;
};

/* Takes this thread's frames, Python's too, and its open calls. With
 * `is_in_tracer`, the stack counts as tprof's own work, whichever library it ends in. */
void sampled_stack_take(struct sampled_stack *stack, struct unwind_cache *cache,
                        const ucontext_t *context, bool is_in_tracer);

/* Adds one more open call. Returns false if there is no room. */
bool sampled_stack_add_call(struct sampled_stack *stack, uint32_t region);

/* Adds `count` open calls to `depth` words, and returns the new depth. `regions` has the innermost
 * ones first. No more than TPROF_STAY_CALLS are kept. */
size_t sampled_words_add_calls(uint64_t *words, size_t depth, const uint32_t *regions,
                               size_t count);

/* Sets the last word, and returns how many there are. It may be called again for another state. */
size_t sampled_stack_end(struct sampled_stack *stack, enum samples_state state);

#endif
