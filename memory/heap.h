/* The state of one process's heap: its live blocks, and the sums for each call stack that has
 * allocated. The caller does the locking. */
#ifndef TPROF_MEMORY_HEAP_H
#define TPROF_MEMORY_HEAP_H
#include "common/format/memory.h"
#include "libtrace/unwind/unwind.h"
#include "memory/blocks.h"

#define MAX_STACKS (1 << BLOCK_STACK_BITS)
#define NO_STACK 0

struct stack_entry {
    uint64_t hash; /* stands for the stack's addresses */
    struct heap_sums sums;
    uint32_t next_changed; /* NO_STACK at the end of the list */
    bool is_changed;
};

/* A zeroed heap is empty. The struct is large, but only the pages in use are ever touched. */
struct heap {
    struct block_table blocks;
    struct heap_totals totals;
    uint64_t live_bytes;
    uint32_t stack_count, first_changed;
    uint32_t index[2 * MAX_STACKS];
    struct stack_entry stacks[MAX_STACKS];
};

uint64_t stack_hash(const struct call_stack *stack);

/* These return a stack's id. NO_STACK means that it was not found, or that there is no room. */
uint32_t heap_find_stack(const struct heap *heap, uint64_t hash);
uint32_t heap_add_stack(struct heap *heap, uint64_t hash);

/* Returns false if there is no memory to keep the block. `is_new` is false for a block that is put
 * back after a failed realloc, which does not count as an allocation. */
bool heap_add(struct heap *heap, struct heap_block block, bool is_new);
struct heap_block heap_remove(struct heap *heap, uintptr_t address);

/* Copies up to `room` sums that have changed since they were last taken, and says how many. */
size_t heap_take_changes(struct heap *heap, struct heap_sums *sums, size_t room);

#endif
