/* The hash table of the tools: from 64-bit keys to 32-bit values, which usually index an ARRAY. It
 * is quick enough for a look-up at every event. intern.h builds on it for longer keys. */
#ifndef TPROF_BASE_MAP_H
#define TPROF_BASE_MAP_H
#include <stddef.h>
#include <stdint.h>

#define MAP_ABSENT UINT32_MAX

struct map_slot {
    uint64_t key;
    uint32_t stored; /* the value plus one, so that 0 is a free slot */
};

/* A map of all zeros is empty. */
struct map {
    struct map_slot *slots;
    size_t mask, count;
};

static inline uint64_t map_key(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

static inline size_t map_home(const struct map *map, uint64_t key)
{
    return ((key ^ key >> 29) * UINT64_C(0x9e3779b97f4a7c15) >> 32) & map->mask;
}

static inline struct map_slot *map_slot(const struct map *map, uint64_t key)
{
    size_t at = map_home(map, key);

    while (map->slots[at].stored != 0 && map->slots[at].key != key)
        at = (at + 1) & map->mask;
    return &map->slots[at];
}

static inline uint32_t map_get(const struct map *map, uint64_t key)
{
    return map->slots != NULL ? map_slot(map, key)->stored - 1 : MAP_ABSENT;
}

void map_set(struct map *map, uint64_t key, uint32_t value);

/* Removes a key and returns its value. */
uint32_t map_take(struct map *map, uint64_t key);

/* Numbers the keys 0, 1, 2… in the order in which they are first seen. */
static inline uint32_t map_number(struct map *map, uint64_t key)
{
    uint32_t number = map_get(map, key);

    if (number == MAP_ABSENT) {
        number = (uint32_t)map->count;
        map_set(map, key, number);
    }
    return number;
}

void map_free(struct map *map);

#endif
