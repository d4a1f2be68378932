/* The live blocks of the heap, by address. The caller locks. */
#ifndef TPROF_MEMORY_BLOCKS_H
#define TPROF_MEMORY_BLOCKS_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BLOCK_STACK_BITS 18

struct block {
    uintptr_t address; /* 0 for none */
    uint64_t size : 64 - BLOCK_STACK_BITS, stack : BLOCK_STACK_BITS;
};

/* All zeros is empty. */
struct blocks {
    struct block *slots;
    size_t count;
    unsigned bits; /* there are 2^bits slots */
};

/* Returns false if there is no memory for it. `*replaced` becomes the block that had its address,
 * whose release was not seen, or none. */
bool blocks_add(struct blocks *blocks, struct block block, struct block *replaced);

/* Removes and returns the block at `address`, or none. */
struct block blocks_take(struct blocks *blocks, uintptr_t address);

/* Zeroed pages, which a forked child finds zeroed again; NULL on failure. */
void *private_pages(size_t size);

#endif
