#include "common/base/map.h"

#include "common/base/alloc.h"

#include <stdlib.h>

static void grow(struct map *map)
{
    struct map old = *map;

    map->mask = old.slots != NULL ? 2 * old.mask + 1 : 15;
    map->slots = xcalloc(map->mask + 1, sizeof *map->slots);
    for (size_t i = 0; old.slots != NULL && i <= old.mask; i++)
        if (old.slots[i].stored != 0)
            *map_slot(map, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

void map_set(struct map *map, uint64_t key, uint32_t value)
{
    if (map->slots == NULL || 2 * map->count >= map->mask)
        grow(map);

    struct map_slot *slot = map_slot(map, key);

    map->count += slot->stored == 0;
    *slot = (struct map_slot){key, value + 1};
}

uint32_t map_take(struct map *map, uint64_t key)
{
    uint32_t value = map_get(map, key);

    if (value == MAP_ABSENT)
        return value;

    size_t hole = map_slot(map, key) - map->slots;

    /* Later keys that were pushed past the hole move back into it. */
    for (size_t at = (hole + 1) & map->mask; map->slots[at].stored != 0;
         at = (at + 1) & map->mask) {
        size_t pushed = (at - map_home(map, map->slots[at].key)) & map->mask;

        if (pushed >= ((at - hole) & map->mask)) {
            map->slots[hole] = map->slots[at];
            hole = at;
        }
    }
    map->slots[hole].stored = 0;
    map->count--;
    return value;
}

void map_free(struct map *map)
{
    free(map->slots);
    *map = (struct map){0};
}
