/* A table that numbers distinct byte strings 0, 1, 2… in the order in which they are first seen.
 * The numbers usually index an ARRAY beside it. For keys of up to 64 bits, use map.h directly. */
#ifndef TPROF_BASE_INTERN_H
#define TPROF_BASE_INTERN_H
#include "common/base/alloc.h"
#include "common/base/map.h"

#include <stdbool.h>
#include <stdint.h>

/* A table of all zeros is empty. */
struct intern {
    struct map by_hash;                   /* to the first entry with that hash */
    ARRAY(struct intern_entry *) entries; /* by number; NULL where the key was removed */
    ARRAY(uint32_t) free_numbers;
};

/* Returns the number of `key`, which is copied if it is new. A struct used as a key must have no
 * padding. `is_new` may be NULL. */
uint32_t intern(struct intern *table, const void *key, size_t size, bool *is_new);
uint32_t intern_text(struct intern *table, const char *text);
bool intern_find(const struct intern *table, const void *key, size_t size, uint32_t *id);

/* As intern_find, and removes the key. A later new key gets its number. */
bool intern_remove(struct intern *table, const void *key, size_t size, uint32_t *id);

/* The stored key: aligned to 8 bytes, followed by a zero byte, and never moved. */
const void *intern_key(const struct intern *table, uint32_t id);
size_t intern_size(const struct intern *table, uint32_t id);

/* Every number that has been given out is below this. */
static inline uint32_t intern_count(const struct intern *table)
{
    return (uint32_t)table->entries.count;
}

void intern_free(struct intern *table);

#endif
