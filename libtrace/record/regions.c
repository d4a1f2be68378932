#include "libtrace/record/regions.h"

#include "common/format/core.h"
#include "libtrace/record/definitions.h"
#include "libtrace/record/detail.h"
#include "libtrace/record/filter.h"
#include "libtrace/record/lock.h"
#include "libtrace/record/modules.h"
#include "libtrace/record/observers.h"
#include "libtrace/record/process.h"

#include <string.h>

/* After so many libraries have been unloaded, one that is loaded again keeps its regions. */
#define MAX_UNLOADS 64

struct address_map *function_regions = EMPTY_ADDRESS_MAP, *site_regions = EMPTY_ADDRESS_MAP;
static struct address_map *construct_regions = EMPTY_ADDRESS_MAP;

/* For each form of region, the same by code address, which dlclose does not change. */
static struct address_map *lasting_regions[] = {[SPOOL_FUNCTION] = EMPTY_ADDRESS_MAP,
                                                [SPOOL_CONSTRUCT] = EMPTY_ADDRESS_MAP,
                                                [SPOOL_CALL_SITE] = EMPTY_ADDRESS_MAP};
static uint64_t unloads;

/* Needs the lock. */
static uint32_t new_region(struct spool_region region, const char *name, size_t length)
{
    static char text[MAX_REGION_NAME + 1];

    region.id = tprof_new_id(TPROF_ID_REGION);
    if (region.id >= SPOOL_MAX_ID)
        return TPROF_NO_REGION;
    *(char *)mempcpy(text, name, length) = '\0';
    define_and_remember(SPOOL_REGION, &region, sizeof region, text, length + 1);
    return region.id;
}

static bool is_lasting(uint64_t code_address)
{
    return unloads >= MAX_UNLOADS && code_address >> SPOOL_ADDRESS_BITS != 0;
}

/* Needs the lock. */
static uint32_t region_in_code(struct spool_region definition, uint32_t tag, const char *name)
{
    struct address_map **map = &lasting_regions[definition.form];
    const void *key = (const void *)(uintptr_t)definition.address;
    uint32_t region = address_map_get(map, key, tag);

    if (region != 0)
        return region;
    region = new_region(definition, name, strnlen(name, MAX_REGION_NAME));
    if (is_lasting(definition.address))
        address_map_put(map, key, tag, region);
    return region;
}

static uint32_t define_at(struct address_map **map, const void *address, uint32_t tag,
                          struct spool_region definition, const char *name)
{
    definition.address = tprof_code_address(address);
    recorder_lock();

    uint32_t region = address_map_get(map, address, tag);

    if (region == 0) {
        region = region_in_code(definition, tag, name);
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
    uint32_t region = define_at(&site_regions, site, base, definition, "");

    if (region != TPROF_NO_REGION && !is_lasting(tprof_code_address(site)))
        observers_notify_site(region);
    return region;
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

const struct named_region *region_define_named(struct region_name name)
{
    struct spool_region definition = {
        .form = SPOOL_NAMED, .paradigm = name.paradigm, .role = name.role};
    bool is_excluded =
        name.paradigm == TPROF_PARADIGM_USER && filter_excludes_name(name.text, name.length);

    recorder_lock();
    process_start();

    const struct named_region *named = named_regions_get(name);

    if (named == NULL)
        named = named_regions_put(
            name, is_excluded ? TPROF_NO_REGION : new_region(definition, name.text, name.length));
    recorder_unlock();
    if (named == NULL)
        tprof_lose(TPROF_LOSS_LIMIT, 1);
    return named;
}

uint32_t tprof_region(const char *name, enum tprof_paradigm paradigm, enum tprof_role role)
{
    const struct named_region *named = region_of_name(
        (struct region_name){name, (uint32_t)strnlen(name, MAX_REGION_NAME), paradigm, role});

    return named != NULL ? named->region : TPROF_NO_REGION;
}

void region_throttle(const void *function, uint64_t time)
{
    uint64_t address = tprof_code_address(function);

    recorder_lock();

    struct spool_throttled throttled = {region_of_function(function), time};

    if (throttled.region != REGION_OFF &&
        address_map_put(&function_regions, function, 0, REGION_OFF)) {
        define_and_remember(SPOOL_THROTTLED, &throttled, sizeof throttled, NULL, 0);
        detail_add_throttled(throttled);
        if (is_lasting(address))
            address_map_put(&lasting_regions[SPOOL_FUNCTION], (const void *)(uintptr_t)address, 0,
                            REGION_OFF);
    }
    recorder_unlock();
}

static void forget_range(uintptr_t start, uintptr_t end)
{
    unloads++;
    address_map_forget(function_regions, start, end);
    address_map_forget(site_regions, start, end);
    address_map_forget(construct_regions, start, end);
}

void regions_forget_unloaded(void)
{
    modules_forget_unloaded(forget_range);
}
