/* A hash table of the heap's live blocks, keyed by address. The caller does the locking. */
#ifndef TPROF_MEMORY_BLOCKS_H
#define TPROF_MEMORY_BLOCKS_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BLOCK_STACK_BITS 18

struct heap_block {
    uintptr_t address; /* 0 for none */
    uint64_t size : 64 - BLOCK_STACK_BITS, stack : BLOCK_STACK_BITS;
};

/* A zeroed table is empty. */
struct block_table {
    struct heap_block *slots;
    size_t count;
    unsigned bits; /* there are 2^bits slots */
};

/* Returns false if there is no memory for the block. If the table had a block at the same address,
 * whose release was not seen, that block is stored in `*replaced`; else a block with address 0
 * is. */
bool blocks_add(struct block_table *blocks, struct heap_block block, struct heap_block *replaced);

/* Removes and returns the block at `address`. If there is none, the result's address is 0. */
struct heap_block blocks_take(struct block_table *blocks, uintptr_t address);

/* Maps zeroed pages, which a forked child finds zeroed again. Returns NULL on failure. */
void *map_wiped_on_fork(size_t size);

#endif
