/* A hash table of the regions that are known by a name. Any thread may read it without a lock, and
 * a writer holds the recorder's lock. When it grows, its old copy is never freed, because a reader
 * may still be using it. */
#ifndef TPROF_RECORD_NAMED_REGIONS_H
#define TPROF_RECORD_NAMED_REGIONS_H
#include <stddef.h>
#include <stdint.h>

struct region_name {
    const char *text; /* need not end in a zero byte */
    uint32_t length;
    uint16_t paradigm, role;
};

/* It never changes and is never freed. */
struct named_region {
    uint32_t hash, region, length;
    uint16_t paradigm, role;
    char text[];
};

/* Returns NULL if the name has no entry. */
const struct named_region *named_regions_get(struct region_name name);

/* Adds an entry for a name that has none. Returns NULL if there is no memory for it. */
const struct named_region *named_regions_put(struct region_name name, uint32_t region);

#endif
