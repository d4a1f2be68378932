/* A hash map from an address and a tag to a number. Any thread may read it without a lock, and a
 * writer holds the recorder's lock. When the map grows, its old copy is never freed, because a
 * reader may still be using it. */
#ifndef TPROF_RECORD_ADDRESS_MAP_H
#define TPROF_RECORD_ADDRESS_MAP_H
#include "common/base/compiler.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct address_entry {
    uintptr_t address; /* 0 in an empty slot */
    uint32_t tag, value;
};

struct address_map {
    size_t mask, used;
    struct address_entry entries[];
};

/* Every map starts as EMPTY_ADDRESS_MAP, so that a look-up needs no test for NULL. */
extern HIDDEN const union empty_address_map {
    struct address_map map;
    char room[sizeof(struct address_map) + sizeof(struct address_entry)];
} empty_address_map;
#define EMPTY_ADDRESS_MAP ((struct address_map *)&empty_address_map.map)

static inline size_t address_hash(uintptr_t address, uint32_t tag)
{
    return (size_t)(((uint64_t)address + tag) * UINT64_C(0x9e3779b97f4a7c15) >> 36);
}

/* Returns 0 if there is no value. */
static inline uint32_t address_map_get(struct address_map *const *place, const void *address,
                                       uint32_t tag)
{
    const struct address_map *map = __atomic_load_n(place, __ATOMIC_ACQUIRE);

    for (size_t slot = address_hash((uintptr_t)address, tag);; slot++) {
        const struct address_entry *entry = &map->entries[slot & map->mask];
        uintptr_t found = __atomic_load_n(&entry->address, __ATOMIC_ACQUIRE);

        if (LIKELY(found == (uintptr_t)address && entry->tag == tag))
            return __atomic_load_n(&entry->value, __ATOMIC_RELAXED);
        if (found == 0)
            return 0;
    }
}

/* May replace `*place` with a larger map. Returns false if there is no memory for that. */
bool address_map_put(struct address_map **place, const void *address, uint32_t tag, uint32_t value);

/* Removes the values of all addresses in [start, end). */
void address_map_forget(struct address_map *map, uintptr_t start, uintptr_t end);

#endif
