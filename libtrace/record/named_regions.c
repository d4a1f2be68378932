#include "libtrace/record/named_regions.h"

#include "common/base/compiler.h"
#include "libtrace/adapter.h"

#include <string.h>

#define FIRST_CAPACITY 1024

struct table {
    size_t mask, used;
    const struct named_region *slots[];
};

static struct table *current;

static uint64_t mixed(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

/* A program names a phase anew at every call, so this takes eight bytes at a time. */
ALWAYS_INLINE uint32_t hash_of(struct region_name name)
{
    uint64_t hash = 0, word;
    size_t at = 0;

    for (; at + sizeof word <= name.length; at += sizeof word) {
        memcpy(&word, name.text + at, sizeof word);
        hash = mixed(hash, word);
    }
    for (word = 0; at < name.length; at++)
        word = word << 8 | (unsigned char)name.text[at];
    return (uint32_t)mixed(hash, word);
}

const struct named_region *named_regions_get(struct region_name name)
{
    const struct table *table = LOAD(current);
    const struct named_region *entry;
    uint32_t hash = hash_of(name);

    for (size_t slot = hash; table != NULL && (entry = LOAD(table->slots[slot & table->mask]));
         slot++)
        if (entry->hash == hash && entry->length == name.length &&
            entry->paradigm == name.paradigm && entry->role == name.role &&
            memcmp(entry->text, name.text, name.length) == 0)
            return entry;
    return NULL;
}

static void insert(struct table *table, const struct named_region *entry)
{
    size_t slot = entry->hash;

    while (table->slots[slot & table->mask] != NULL)
        slot++;
    STORE(table->slots[slot & table->mask], entry);
    table->used++;
}

/* Keeps the table at most half full. */
static bool make_room(void)
{
    if (current != NULL && current->used < current->mask / 2)
        return true;

    size_t capacity = current != NULL ? 2 * (current->mask + 1) : FIRST_CAPACITY;
    struct table *grown = tprof_alloc(sizeof *grown + capacity * sizeof(struct named_region *));

    if (grown == NULL)
        return false;
    grown->mask = capacity - 1;
    for (size_t i = 0; current != NULL && i <= current->mask; i++)
        if (current->slots[i] != NULL)
            insert(grown, current->slots[i]);
    STORE(current, grown);
    return true;
}

const struct named_region *named_regions_put(struct region_name name, uint32_t region)
{
    struct named_region *entry = make_room() ? tprof_alloc(sizeof *entry + name.length) : NULL;

    if (entry == NULL)
        return NULL;
    *entry = (struct named_region){hash_of(name), region, name.length, name.paradigm, name.role};
    memcpy(entry->text, name.text, name.length);
    insert(current, entry);
    return entry;
}
