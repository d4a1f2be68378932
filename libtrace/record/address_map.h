/* A map from an address and a tag to a number, which any thread reads without a lock. Writers hold
 * the recorder's lock. A table that is outgrown stays in memory, since a reader may be in it. */
#ifndef TPROF_RECORD_ADDRESS_MAP_H
#define TPROF_RECORD_ADDRESS_MAP_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct table_entry {
    uintptr_t address; /* 0 in an empty slot */
    uint32_t tag, value;
};

struct table {
    size_t mask, used;
    struct table_entry entries[];
};

/* What a table starts as. */
extern __attribute__((visibility("hidden"))) const union empty_table {
    struct table table;
    char room[sizeof(struct table) + sizeof(struct table_entry)];
} empty_table;
#define EMPTY_TABLE ((struct table *)&empty_table.table)

static inline size_t table_hash(uintptr_t address, uint32_t tag)
{
    return (size_t)(((uint64_t)address + tag) * UINT64_C(0x9e3779b97f4a7c15) >> 36);
}

/* Returns 0 if there is no value. */
static inline uint32_t table_get(struct table *const *place, const void *address, uint32_t tag)
{
    const struct table *table = __atomic_load_n(place, __ATOMIC_ACQUIRE);

    for (size_t slot = table_hash((uintptr_t)address, tag);; slot++) {
        const struct table_entry *entry = &table->entries[slot & table->mask];
        uintptr_t found = __atomic_load_n(&entry->address, __ATOMIC_ACQUIRE);

        if (__builtin_expect(found == (uintptr_t)address && entry->tag == tag, 1))
            return __atomic_load_n(&entry->value, __ATOMIC_RELAXED);
        if (found == 0)
            return 0;
    }
}

bool table_put(struct table **place, const void *address, uint32_t tag, uint32_t value);

/* Takes the values of all addresses in [start, end) away. */
void table_forget(struct table *table, uintptr_t start, uintptr_t end);

#endif
