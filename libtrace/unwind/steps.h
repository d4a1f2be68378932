/* The cache of steps, where a step says how to get from a stack frame to the frame of its caller.
 *
 * A frame that is found again at the same return address and the same stack pointer has the same
 * size, and its caller's address in the same place. Since the stack pointer is part of the key, a
 * step reads no address that was not read on that stack before.
 *
 * The exception is a frame with alloca or an automatic array that two call paths bring to the very
 * same stack pointer: its step may be the one that was learned on the other path. */
#ifndef TPROF_UNWIND_STEPS_H
#define TPROF_UNWIND_STEPS_H
#include "common/base/compiler.h"
#include "common/base/return_address.h"
#include "libtrace/unwind/caller.h"

#include <stdatomic.h>
#include <stdbool.h>

#define STEP_CACHE_BITS 14
#define STEP_CACHE_WAYS 2

/* Both fields count bytes above the frame's stack pointer. A size of 0 ends the stack. */
union step {
    struct {
        uint32_t size, address_offset;
    };
    uint64_t word;
};

/* `check` is the key xor the step, so an entry that two threads wrote at once matches no key. */
struct step_entry {
    _Atomic uint64_t check, step;
};

extern HIDDEN struct step_entry step_cache[1 << STEP_CACHE_BITS][STEP_CACHE_WAYS];

static inline uint64_t step_key(struct caller frame)
{
    return (frame.address * UINT64_C(0x9e3779b97f4a7c15) ^ frame.stack_pointer) *
           UINT64_C(0xbf58476d1ce4e5b9);
}

static inline struct step_entry *step_set(uint64_t key)
{
    return step_cache[key >> (64 - STEP_CACHE_BITS)];
}

static inline bool step_read(const struct step_entry *entry, uint64_t key, union step *step)
{
    step->word = atomic_load_explicit(&entry->step, memory_order_relaxed);
    return (atomic_load_explicit(&entry->check, memory_order_relaxed) ^ step->word) == key;
}

/* Returns false if the step from `frame` is not in the cache. */
static inline bool step_find(struct caller frame, union step *step)
{
    uint64_t key = step_key(frame);
    const struct step_entry *set = step_set(key);

    return step_read(&set[0], key, step) || step_read(&set[1], key, step);
}

/* Returns the caller of `frame`. A step that ends the stack must not be taken. */
static inline struct caller step_take(struct caller frame, union step step)
{
    uintptr_t address = *(const uintptr_t *)(frame.stack_pointer + step.address_offset);

    return (struct caller){without_signature(address), frame.stack_pointer + step.size};
}

/* Stores the step from `frame` to `caller`, which are neighbours on this thread's stack. */
void step_learn(struct caller frame, struct caller caller);
/* Stores that the stack ends at `frame`. */
void step_learn_end(struct caller frame);

#endif
