/* Remembers a small number, its kind, for each return address. An entry holds both in one word, so
 * threads and signal handlers need no lock. */
#ifndef TPROF_UNWIND_SITE_CACHE_H
#define TPROF_UNWIND_SITE_CACHE_H
#include "common/base/compiler.h"

#include <stdint.h>

enum {
    SITE_KINDS = 1024,
    SITE_CACHE_BITS = 13,
    SITE_PROBES = 8
};

/* All zeros is empty. */
struct site_cache {
    uint64_t entries[(1 << SITE_CACHE_BITS) + SITE_PROBES];
};

static inline uint64_t *site_home(struct site_cache *cache, uintptr_t site)
{
    return &cache->entries[site * UINT64_C(0x9e3779b97f4a7c15) >> (64 - SITE_CACHE_BITS)];
}

/* Returns 0 for a site that is not in the cache. */
static inline unsigned site_cache_get(struct site_cache *cache, uintptr_t site)
{
    const uint64_t *home = site_home(cache, site);

    /* Unrolled, a hit in the first slot does not pay for setting up the loop. */
#pragma GCC unroll SITE_PROBES
    for (int probe = 0; probe < SITE_PROBES; probe++) {
        uint64_t kind = __atomic_load_n(&home[probe], __ATOMIC_RELAXED) - site * SITE_KINDS;

        if (LIKELY(kind < SITE_KINDS))
            return kind;
    }
    return 0;
}

/* If neither the site nor a free slot is near its home, it replaces the entry at its home. */
static inline void site_cache_put(struct site_cache *cache, uintptr_t site, unsigned kind)
{
    uint64_t *home = site_home(cache, site);
    int probe = 0;

    for (; probe < SITE_PROBES; probe++) {
        uint64_t entry = __atomic_load_n(&home[probe], __ATOMIC_RELAXED);

        if (entry == 0 || entry - site * SITE_KINDS < SITE_KINDS)
            break;
    }
    __atomic_store_n(&home[probe % SITE_PROBES], site * SITE_KINDS + kind, __ATOMIC_RELAXED);
}

#endif
