#include "libtrace/unwind/steps.h"

struct step_entry step_cache[1 << STEP_CACHE_BITS][STEP_CACHE_WAYS];

static void write_entry(struct step_entry *entry, uint64_t check, uint64_t step)
{
    atomic_store_explicit(&entry->step, step, memory_order_relaxed);
    atomic_store_explicit(&entry->check, check, memory_order_relaxed);
}

static void store(struct caller frame, union step step)
{
    uint64_t key = step_key(frame);
    struct step_entry *set = step_set(key);
    union step known;

    if (step_find(frame, &known) && known.word == step.word)
        return;
    write_entry(&set[1], set[0].check, set[0].step);
    write_entry(&set[0], key ^ step.word, step.word);
}

/* The search for the caller's address starts at the top of the frame, where x86-64 has it. */
void step_learn(struct caller frame, struct caller caller)
{
    uintptr_t size = caller.stack_pointer - frame.stack_pointer;

    if (size > INT32_MAX)
        return;
    for (uintptr_t end = size; end >= sizeof(uintptr_t); end -= sizeof(uintptr_t)) {
        uintptr_t offset = end - sizeof(uintptr_t);

        if (*(const uintptr_t *)(frame.stack_pointer + offset) == caller.address) {
            store(frame, (union step){.size = size, .address_offset = offset});
            return;
        }
    }
}

void step_learn_end(struct caller frame)
{
    store(frame, (union step){.word = 0});
}
