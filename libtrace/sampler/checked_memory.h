/* Reading this process's memory through pointers that may be stale or half written. */
#ifndef TPROF_SAMPLER_CHECKED_MEMORY_H
#define TPROF_SAMPLER_CHECKED_MEMORY_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CHECKED_PAGE_BITS 12
#define CHECKED_PAGES 128

/* The pages that were found readable. Zero it for each sample. */
struct checked_memory {
    uintptr_t pages[CHECKED_PAGES];
};

bool checked_is_readable(struct checked_memory *memory, uintptr_t address, size_t size);

/* Whether the bytes at `address` begin with the first `size` of `text`. */
bool checked_equals(struct checked_memory *memory, uintptr_t address, const char *text,
                    size_t size);

static inline bool checked_has_number(struct checked_memory *memory, uintptr_t address, size_t size)
{
    uintptr_t page = address >> CHECKED_PAGE_BITS;

    return address % size == 0 && address >= 1 << CHECKED_PAGE_BITS &&
           (memory->pages[page % CHECKED_PAGES] == page ||
            checked_is_readable(memory, address, size));
}

/* These give 0 for an address that is not readable or not aligned. */
static inline uintptr_t checked_word(struct checked_memory *memory, uintptr_t address)
{
    return checked_has_number(memory, address, sizeof(uintptr_t)) ? *(const uintptr_t *)address : 0;
}

static inline uint32_t checked_u32(struct checked_memory *memory, uintptr_t address)
{
    return checked_has_number(memory, address, sizeof(uint32_t)) ? *(const uint32_t *)address : 0;
}

static inline uint8_t checked_byte(struct checked_memory *memory, uintptr_t address)
{
    return checked_has_number(memory, address, sizeof(uint8_t)) ? *(const uint8_t *)address : 0;
}

#endif
