#include "libtrace/record/address_map.h"

#include "libtrace/adapter.h"

#define FIRST_CAPACITY 256

const union empty_address_map empty_address_map;

static void insert(struct address_map *map, struct address_entry wanted)
{
    size_t slot = address_hash(wanted.address, wanted.tag);
    struct address_entry *entry;

    do
        entry = &map->entries[slot++ & map->mask];
    while (entry->address != 0 && (entry->address != wanted.address || entry->tag != wanted.tag));
    STORE(entry->value, wanted.value);
    if (entry->address == 0) {
        entry->tag = wanted.tag;
        STORE(entry->address, wanted.address);
        map->used++;
    }
}

bool address_map_put(struct address_map **place, const void *address, uint32_t tag, uint32_t value)
{
    struct address_map *map = *place;

    /* The map is at most a third full, so that nearly every look-up ends at its first slot. */
    if (map->used >= map->mask / 3) {
        size_t capacity = map == EMPTY_ADDRESS_MAP ? FIRST_CAPACITY : 2 * (map->mask + 1);
        struct address_map *grown = tprof_alloc(sizeof *grown + capacity * sizeof *grown->entries);

        if (grown == NULL)
            return false;
        grown->mask = capacity - 1;
        for (size_t i = 0; i <= map->mask; i++)
            if (map->entries[i].value != 0)
                insert(grown, map->entries[i]);
        map = grown;
        STORE(*place, grown);
    }
    insert(map, (struct address_entry){(uintptr_t)address, tag, value});
    return true;
}

void address_map_forget(struct address_map *map, uintptr_t start, uintptr_t end)
{
    for (size_t i = 0; i <= map->mask; i++)
        if (map->entries[i].address >= start && map->entries[i].address < end)
            STORE(map->entries[i].value, 0);
}
