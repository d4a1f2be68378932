/* Reading this process's memory through pointers that may be stale or half written. */
#ifndef TPROF_PYTHON_CHECKED_MEMORY_H
#define TPROF_PYTHON_CHECKED_MEMORY_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CHECKED_PAGES 64

/* The pages that were found readable. Zero it for each sample. */
struct checked_memory {
    uintptr_t pages[CHECKED_PAGES];
};

bool checked_is_readable(struct checked_memory *memory, uintptr_t address, size_t size);

/* These give 0 for an address that is not readable or not aligned. */
uintptr_t checked_word(struct checked_memory *memory, uintptr_t address);
uint32_t checked_u32(struct checked_memory *memory, uintptr_t address);
uint8_t checked_byte(struct checked_memory *memory, uintptr_t address);

/* Whether the bytes at `address` begin with the first `size` of `text`. */
bool checked_equals(struct checked_memory *memory, uintptr_t address, const char *text,
                    size_t size);

#endif
