#include "libtrace/record/regions.h"

#include "common/format/core.h"
#include "libtrace/record/definitions.h"
#include "libtrace/record/filter.h"
#include "libtrace/record/lock.h"
#include "libtrace/record/modules.h"
#include "libtrace/record/process.h"

#include <string.h>
#include <uthash.h>

#define NAME_BUCKETS 4096
#define MAX_NAME 4096

struct address_map *function_regions = EMPTY_ADDRESS_MAP, *site_regions = EMPTY_ADDRESS_MAP;
static struct address_map *construct_regions = EMPTY_ADDRESS_MAP;

struct named_region {
    struct named_region *next;
    uint32_t region;
    uint16_t paradigm, role;
    char name[];
};

static struct named_region *named_regions[NAME_BUCKETS];

/* Needs the lock. */
static uint32_t new_region(struct spool_region region, const char *name)
{
    region.id = tprof_new_id(TPROF_ID_REGION);
    if (region.id >= SPOOL_MAX_ID)
        return TPROF_NO_REGION;
    define_and_remember(SPOOL_REGION, &region, sizeof region, name, strlen(name) + 1);
    return region.id;
}

static uint32_t define_at(struct address_map **map, const void *address, uint32_t tag,
                          struct spool_region definition, const char *name)
{
    definition.address = tprof_code_address(address);
    recorder_lock();

    uint32_t region = address_map_get(map, address, tag);

    if (region == 0) {
        region = new_region(definition, name);
        address_map_put(map, address, tag, region);
    }
    recorder_unlock();
    return region;
}

uint32_t region_define_function(const void *function)
{
    struct spool_region definition = {
        .form = SPOOL_FUNCTION, .paradigm = TPROF_PARADIGM_COMPILER, .role = TPROF_ROLE_FUNCTION};

    if (tprof_collects(TPROF_COLLECT_FUNCTIONS) && !filter_excludes_function(function))
        return define_at(&function_regions, function, 0, definition, "");
    /* Make the function's module known, so that dlclose forgets this answer too. */
    module_at(function);
    recorder_lock();
    address_map_put(&function_regions, function, 0, REGION_OFF);
    recorder_unlock();
    return REGION_OFF;
}

uint32_t region_define_site(uint32_t base, const void *site)
{
    struct spool_region definition = {.form = SPOOL_CALL_SITE, .base = base};

    return define_at(&site_regions, site, base, definition, "");
}

uint32_t tprof_region_at(const char *prefix, const void *site, enum tprof_paradigm paradigm,
                         enum tprof_role role)
{
    /* The low bits of the prefix's address are enough to tell the literals of one library apart. */
    uint32_t tag = (uint32_t)(uintptr_t)prefix << 6 | role;
    struct spool_region definition = {.form = SPOOL_CONSTRUCT, .paradigm = paradigm, .role = role};

    if (site == NULL)
        return tprof_region(prefix, paradigm, role);

    uint32_t region = address_map_get(&construct_regions, site, tag);

    return region != 0 ? region : define_at(&construct_regions, site, tag, definition, prefix);
}

static const struct named_region *find_named(const struct named_region *named, const char *name,
                                             size_t length, enum tprof_paradigm paradigm,
                                             enum tprof_role role)
{
    while (named != NULL && (named->paradigm != paradigm || named->role != role ||
                             strncmp(named->name, name, length) != 0 || named->name[length]))
        named = named->next;
    return named;
}

uint32_t tprof_region(const char *name, enum tprof_paradigm paradigm, enum tprof_role role)
{
    size_t length = strnlen(name, MAX_NAME);
    unsigned hash;

    HASH_VALUE(name, length, hash);

    struct named_region **bucket = &named_regions[hash % NAME_BUCKETS], *fresh;
    const struct named_region *named = find_named(LOAD(*bucket), name, length, paradigm, role);

    if (named != NULL)
        return named->region;

    bool is_excluded = paradigm == TPROF_PARADIGM_USER && filter_excludes_name(name);
    struct spool_region definition = {.form = SPOOL_NAMED, .paradigm = paradigm, .role = role};

    recorder_lock();
    process_start();
    named = find_named(*bucket, name, length, paradigm, role);
    if (named == NULL && (fresh = tprof_alloc(sizeof *fresh + length + 1)) != NULL) {
        *fresh = (struct named_region){.next = *bucket, .paradigm = paradigm, .role = role};
        memcpy(fresh->name, name, length);
        fresh->name[length] = '\0';
        fresh->region = is_excluded ? TPROF_NO_REGION : new_region(definition, fresh->name);
        STORE(*bucket, fresh);
        named = fresh;
    }
    recorder_unlock();
    return named != NULL ? named->region : TPROF_NO_REGION;
}

void region_throttle(const void *function, uint64_t time)
{
    recorder_lock();

    struct spool_throttled throttled = {region_of_function(function), time};

    if (throttled.region != REGION_OFF &&
        address_map_put(&function_regions, function, 0, REGION_OFF))
        define_and_remember(SPOOL_THROTTLED, &throttled, sizeof throttled, NULL, 0);
    recorder_unlock();
}

static void forget_range(uintptr_t start, uintptr_t end)
{
    address_map_forget(function_regions, start, end);
    address_map_forget(site_regions, start, end);
    address_map_forget(construct_regions, start, end);
}

void regions_forget_unloaded(void)
{
    modules_forget_unloaded(forget_range);
}
