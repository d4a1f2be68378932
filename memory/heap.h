/* The books of one process's heap: its blocks, and the sums of the stacks that allocated them.
 * The caller locks. */
#ifndef TPROF_MEMORY_HEAP_H
#define TPROF_MEMORY_HEAP_H
#include "common/format/memory.h"
#include "libtrace/unwind/unwind.h"
#include "memory/blocks.h"

#define MAX_STACKS (1 << BLOCK_STACK_BITS)
#define NO_STACK 0

struct origin {
    uint64_t hash; /* stands for the stack's addresses */
    struct heap_sums sums;
    uint32_t next_changed; /* NO_STACK at the end of the list */
    bool is_changed;
};

/* All zeros is empty. It is large, but only what is used is ever touched. */
struct heap {
    struct blocks blocks;
    struct heap_totals totals;
    uint64_t live_bytes;
    uint32_t stack_count, first_changed;
    uint32_t index[2 * MAX_STACKS];
    struct origin origins[MAX_STACKS];
};

uint64_t stack_hash(const struct call_stack *stack);

/* Both return NO_STACK if there is none, or no room for another. */
uint32_t heap_find_stack(const struct heap *heap, uint64_t hash);
uint32_t heap_add_stack(struct heap *heap, uint64_t hash);

/* Returns false if there is no memory to keep the block. One that is only put back, after a
 * realloc has failed, does not count as an allocation. */
bool heap_add(struct heap *heap, struct block block, bool is_new);
struct block heap_remove(struct heap *heap, uintptr_t address);

/* Copies up to `room` sums that have changed since they were last taken, and says how many. */
size_t heap_take_changes(struct heap *heap, struct heap_sums *sums, size_t room);

#endif
