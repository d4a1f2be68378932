#include "libtrace/unwind/unwind.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <unwind.h>

#define CACHE_BITS 14
#define WAYS 2

/* From a frame to its caller, in bytes above its stack pointer. A size of 0 ends the stack. */
union step {
    struct {
        uint32_t size, address_offset;
    };
    uint64_t word;
};

/* `check` is the key xor the step, so an entry that two threads have torn matches no key. */
static struct entry {
    _Atomic uint64_t check, step;
} cache[1 << CACHE_BITS][WAYS];

static uint64_t key_of(struct caller frame)
{
    return (frame.address * UINT64_C(0x9e3779b97f4a7c15) ^ frame.stack_pointer) *
           UINT64_C(0xbf58476d1ce4e5b9);
}

static bool read_entry(const struct entry *entry, uint64_t key, union step *step)
{
    step->word = atomic_load_explicit(&entry->step, memory_order_relaxed);
    return (atomic_load_explicit(&entry->check, memory_order_relaxed) ^ step->word) == key;
}

static void write_entry(struct entry *entry, uint64_t check, uint64_t step)
{
    atomic_store_explicit(&entry->step, step, memory_order_relaxed);
    atomic_store_explicit(&entry->check, check, memory_order_relaxed);
}

static bool recall(struct caller frame, union step *step)
{
    uint64_t key = key_of(frame);
    const struct entry *set = cache[key >> (64 - CACHE_BITS)];

    return read_entry(&set[0], key, step) || read_entry(&set[1], key, step);
}

static void remember(struct caller frame, union step step)
{
    uint64_t key = key_of(frame);
    struct entry *set = cache[key >> (64 - CACHE_BITS)];
    union step known;

    if (recall(frame, &known) && known.word == step.word)
        return;
    write_entry(&set[1], set[0].check, set[0].step);
    write_entry(&set[0], key ^ step.word, step.word);
}

/* Looks for the caller's address from the top of the frame, which is where x86-64 has it. */
static void learn(struct caller frame, struct caller caller)
{
    uintptr_t size = caller.stack_pointer - frame.stack_pointer;

    if (size > INT32_MAX)
        return;
    for (uintptr_t end = size; end >= sizeof(uintptr_t); end -= sizeof(uintptr_t)) {
        uintptr_t offset = end - sizeof(uintptr_t);

        if (*(const uintptr_t *)(frame.stack_pointer + offset) == caller.address) {
            remember(frame, (union step){.size = size, .address_offset = offset});
            return;
        }
    }
}

struct walk {
    struct stack *stack;
    struct caller last; /* until the stack has a frame, the one to start from */
};

static _Unwind_Reason_Code visit(struct _Unwind_Context *context, void *state)
{
    struct walk *walk = state;
    int was_interrupted = 0;
    struct caller frame = {_Unwind_GetIPInfo(context, &was_interrupted), _Unwind_GetCFA(context)};

    if (walk->stack->depth == 0) {
        if (frame.address != walk->last.address)
            return _URC_NO_REASON;
    } else if (was_interrupted || frame.address == 0) {
        return _URC_END_OF_STACK;
    } else {
        learn(walk->last, frame);
    }
    walk->last = frame;
    walk->stack->frames[walk->stack->depth++] = frame.address;
    return walk->stack->depth < MAX_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void unwind_slowly(struct stack *stack, struct caller first)
{
    struct walk walk = {stack, first};

    stack->depth = 0;
    _Unwind_Backtrace(visit, &walk);
    if (stack->depth < MAX_FRAMES)
        remember(walk.last, (union step){.word = 0});
    if (stack->depth == 0)
        stack->frames[stack->depth++] = first.address;
}

void unwind(struct stack *stack, struct caller first)
{
    struct caller frame = first;
    uint32_t depth = 0;

    for (;;) {
        union step step;

        stack->frames[depth++] = frame.address;
        if (depth == MAX_FRAMES)
            break;
        if (!recall(frame, &step)) {
            unwind_slowly(stack, first);
            return;
        }
        if (step.size == 0)
            break;
        frame.address = *(const uintptr_t *)(frame.stack_pointer + step.address_offset);
        frame.stack_pointer += step.size;
    }
    stack->depth = depth;
}
