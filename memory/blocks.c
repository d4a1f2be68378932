#include "memory/blocks.h"

#include <sys/mman.h>

#define FIRST_BITS 10

void *map_wiped_on_fork(size_t size)
{
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

    if (pages == MAP_FAILED)
        return NULL;
    if (madvise(pages, size, MADV_WIPEONFORK) == 0)
        return pages;
    munmap(pages, size);
    return NULL;
}

static size_t capacity_of(const struct block_table *blocks)
{
    return blocks->slots != NULL ? (size_t)1 << blocks->bits : 0;
}

/* Blocks within one kibibyte get neighbouring slots, as they are often used together. */
static size_t home_of(const struct block_table *blocks, uintptr_t address)
{
    size_t start = (address >> 10) * UINT64_C(0x9e3779b97f4a7c15) >> (64 - blocks->bits);

    return (start + (address >> 5 & 31)) & (capacity_of(blocks) - 1);
}

/* The slot that has `address`, or the free one where it belongs. */
static struct heap_block *slot_of(const struct block_table *blocks, uintptr_t address)
{
    size_t slot = home_of(blocks, address);

    while (blocks->slots[slot].address != address && blocks->slots[slot].address != 0)
        slot = (slot + 1) & (capacity_of(blocks) - 1);
    return &blocks->slots[slot];
}

static bool grow(struct block_table *blocks)
{
    struct block_table larger = {NULL, blocks->count,
                                 blocks->slots ? blocks->bits + 1 : FIRST_BITS};

    larger.slots = map_wiped_on_fork(sizeof *larger.slots << larger.bits);
    if (larger.slots == NULL)
        return false;
    for (size_t slot = 0; slot < capacity_of(blocks); slot++) {
        if (blocks->slots[slot].address != 0)
            *slot_of(&larger, blocks->slots[slot].address) = blocks->slots[slot];
    }
    if (blocks->slots != NULL)
        munmap(blocks->slots, capacity_of(blocks) * sizeof *blocks->slots);
    *blocks = larger;
    return true;
}

bool blocks_add(struct block_table *blocks, struct heap_block block, struct heap_block *replaced)
{
    struct heap_block *slot;

    if (2 * blocks->count >= capacity_of(blocks) && !grow(blocks))
        return false;
    slot = slot_of(blocks, block.address);
    *replaced = *slot;
    *slot = block;
    blocks->count += replaced->address == 0;
    return true;
}

/* Moves back the blocks that were placed beyond the free slot `gap`, so that no search for them
 * stops at it. */
static void close_gap(struct block_table *blocks, size_t gap)
{
    size_t mask = capacity_of(blocks) - 1;

    for (size_t slot = (gap + 1) & mask; blocks->slots[slot].address != 0;
         slot = (slot + 1) & mask) {
        size_t home = home_of(blocks, blocks->slots[slot].address);

        if (((slot - home) & mask) >= ((slot - gap) & mask)) {
            blocks->slots[gap] = blocks->slots[slot];
            gap = slot;
        }
    }
    blocks->slots[gap] = (struct heap_block){0};
}

struct heap_block blocks_take(struct block_table *blocks, uintptr_t address)
{
    struct heap_block *slot = blocks->slots != NULL ? slot_of(blocks, address) : NULL;
    struct heap_block block = slot != NULL ? *slot : (struct heap_block){0};

    if (block.address != 0) {
        blocks->count--;
        close_gap(blocks, (size_t)(slot - blocks->slots));
    }
    return block;
}
