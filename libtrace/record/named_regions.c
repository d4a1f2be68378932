#include "libtrace/record/named_regions.h"

#include "common/base/compiler.h"
#include "libtrace/adapter.h"

#include <string.h>
#include <uthash.h>

#define FIRST_CAPACITY 1024

struct entry {
    uint32_t hash, region, length;
    uint16_t paradigm, role;
    char text[];
};

struct table {
    size_t mask, used;
    const struct entry *slots[];
};

static struct table *current;

static uint32_t hash_of(struct region_name name)
{
    unsigned hash;

    HASH_FNV(name.text, name.length, hash);
    return hash ^ hash >> 15;
}

bool named_regions_get(struct region_name name, uint32_t *region)
{
    const struct table *table = LOAD(current);
    const struct entry *entry;
    uint32_t hash = hash_of(name);

    for (size_t slot = hash; table != NULL && (entry = LOAD(table->slots[slot & table->mask]));
         slot++)
        if (entry->hash == hash && entry->length == name.length &&
            entry->paradigm == name.paradigm && entry->role == name.role &&
            memcmp(entry->text, name.text, name.length) == 0) {
            *region = entry->region;
            return true;
        }
    return false;
}

static void insert(struct table *table, const struct entry *entry)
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
    struct table *grown = tprof_alloc(sizeof *grown + capacity * sizeof(struct entry *));

    if (grown == NULL)
        return false;
    grown->mask = capacity - 1;
    for (size_t i = 0; current != NULL && i <= current->mask; i++)
        if (current->slots[i] != NULL)
            insert(grown, current->slots[i]);
    STORE(current, grown);
    return true;
}

bool named_regions_put(struct region_name name, uint32_t region)
{
    struct entry *entry = make_room() ? tprof_alloc(sizeof *entry + name.length) : NULL;

    if (entry == NULL)
        return false;
    *entry = (struct entry){hash_of(name), region, name.length, name.paradigm, name.role};
    memcpy(entry->text, name.text, name.length);
    insert(current, entry);
    return true;
}
