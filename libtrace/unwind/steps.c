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

/* x86-64 has the caller's address at the top of the frame. Elsewhere its place is up to the
 * compiler, so a frame that also holds a copy of it teaches nothing. */
void step_learn(struct caller frame, struct caller caller)
{
    uintptr_t size = caller.stack_pointer - frame.stack_pointer;
    union step step = {.word = 0};

    if (size > INT32_MAX)
        return;
    for (uintptr_t end = size; end >= sizeof(uintptr_t); end -= sizeof(uintptr_t)) {
        if (without_signature(word_below(frame.stack_pointer + end)) != caller.address)
            continue;
        if (step.size != 0)
            return;
        step = (union step){.size = size, .address_offset = end - sizeof(uintptr_t)};
#ifdef __x86_64__
        break;
#endif
    }
    if (step.size != 0)
        store(frame, step);
}

void step_learn_end(struct caller frame)
{
    store(frame, (union step){.word = 0});
}
