#include "omp/ompt/throttle.h"

/* A site is throttled if this many uses follow each other at less than this distance on average,
 * not counting their waits. */
#define THROTTLE_USES 10000
#define THROTTLE_MICROSECONDS 2
/* A thread gets its table only after this many uses, since the table is never freed. */
#define USES_WITHOUT_TABLE 100
#define SITE_BITS 6
#define SITE_PROBES 4
#define HELD_BITS 4

struct lock_site {
    const void *site;
    uint32_t region;
    uint32_t uses;  /* since `start`, or those without an event once it is throttled */
    uint64_t start; /* moved on by each wait */
    bool is_throttled;
};

struct throttle {
    struct lock_site sites[1 << SITE_BITS];
    const void *held[1 << HELD_BITS];
};
_Static_assert(SITE_BITS <= 6, "`counted_sites` has a bit for each slot");

static size_t hash(const void *address, unsigned bits)
{
    return (uintptr_t)address * UINT64_C(0x9e3779b97f4a7c15) >> (64 - bits);
}

static struct lock_site *first_probe(struct throttle *throttle, const void *site)
{
    return &throttle->sites[hash(site, SITE_BITS) % ((1 << SITE_BITS) - SITE_PROBES)];
}

static struct lock_site *find_site(struct throttle *throttle, const void *site)
{
    struct lock_site *first = first_probe(throttle, site);

    for (struct lock_site *entry = first; entry < first + SITE_PROBES; entry++)
        if (entry->site == site)
            return entry;
    return NULL;
}

static struct lock_site *find_throttled(struct omp_thread *self, const void *site)
{
    struct lock_site *entry = self->throttle != NULL ? find_site(self->throttle, site) : NULL;

    return entry != NULL && entry->is_throttled ? entry : NULL;
}

/* Replaces the site with the fewest uses among those that are not throttled. */
static void add_site(struct throttle *throttle, const void *site, uint32_t region, uint64_t now)
{
    struct lock_site *first = first_probe(throttle, site), *least = NULL;

    for (struct lock_site *entry = first; entry < first + SITE_PROBES; entry++)
        if (!entry->is_throttled && (least == NULL || entry->uses < least->uses))
            least = entry;
    if (least != NULL)
        *least = (struct lock_site){site, region, 1, now, false};
}

bool throttle_note_use(struct omp_thread *self, const void *site, uint32_t region, uint64_t waited,
                       uint64_t now)
{
    struct lock_site *entry;

    if (self->throttle == NULL) {
        if (++self->lock_uses == USES_WITHOUT_TABLE && tprof_settings()->throttle)
            self->throttle = alloc_cache_aligned(sizeof *self->throttle);
        return false;
    }
    entry = find_site(self->throttle, site);
    if (entry == NULL) {
        add_site(self->throttle, site, region, now);
        return false;
    }
    entry->start += waited;
    if (++entry->uses < THROTTLE_USES)
        return false;
    entry->is_throttled = now - entry->start < tprof_ticks_per_second() * THROTTLE_USES *
                                                   THROTTLE_MICROSECONDS / 1000000;
    entry->uses = 0;
    entry->start = now;
    return entry->is_throttled;
}

bool throttle_applies(struct omp_thread *self, const void *site)
{
    return find_throttled(self, site) != NULL;
}

bool throttle_count_use(struct omp_thread *self, const void *site)
{
    struct lock_site *entry = find_throttled(self, site);

    if (entry == NULL)
        return false;
    if (tprof_is_paused())
        return true;
    self->counted_sites |= UINT64_C(1) << (entry - self->throttle->sites);
    /* A run that is killed loses at most this many. */
    if (++entry->uses >= THROTTLE_USES)
        omp_thread();
    return true;
}

uint32_t throttle_take_uses(struct omp_thread *self, const void *site)
{
    struct lock_site *entry = find_throttled(self, site);
    uint32_t uses = entry != NULL ? entry->uses : 0;

    if (entry != NULL) {
        self->counted_sites &= ~(UINT64_C(1) << (entry - self->throttle->sites));
        entry->uses = 0;
    }
    return uses;
}

void throttle_record_uses(struct omp_thread *self)
{
    tprof_stamp(self->location);
    while (self->counted_sites != 0) {
        const struct lock_site *entry =
            &self->throttle->sites[__builtin_ctzll(self->counted_sites)];

        tprof_enter_counted(self->location, entry->region, throttle_take_uses(self, entry->site));
        tprof_leave(self->location, entry->region);
    }
}

void throttle_hold(struct omp_thread *self, const void *lock)
{
    self->throttle->held[hash(lock, HELD_BITS)] = lock;
}

bool throttle_release(struct omp_thread *self, const void *lock)
{
    if (self->throttle == NULL || self->throttle->held[hash(lock, HELD_BITS)] != lock)
        return false;
    self->throttle->held[hash(lock, HELD_BITS)] = NULL;
    return true;
}
