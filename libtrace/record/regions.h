/* A region is OTF2's word for anything that is entered and left: a function, an MPI call, an OpenMP
 * construct or a phase. Each gets a small number on first use, which is what events hold. */
#ifndef TPROF_RECORD_REGIONS_H
#define TPROF_RECORD_REGIONS_H
#include "libtrace/record/address_map.h"
#include "libtrace/record/named_regions.h"

/* A longer name is cut to this many bytes. */
#define MAX_REGION_NAME 4096

/* The region of a function that is throttled or filtered out. */
#define REGION_OFF UINT32_MAX

extern HIDDEN struct address_map *function_regions, *site_regions;

/* The function's region, REGION_OFF, or 0 if it has none yet. */
static inline uint32_t region_of_function(const void *function)
{
    return address_map_get(&function_regions, function, 0);
}

/* The slow paths, for a function, a call site or a name that has no region yet. */
uint32_t region_define_function(const void *function);
uint32_t region_define_site(uint32_t base, const void *site);
const struct named_region *region_define_named(struct region_name name);

/* Returns NULL if there is no memory. The entry's region is 0 if the name is filtered out. */
static inline const struct named_region *region_of_name(struct region_name name)
{
    const struct named_region *named = named_regions_get(name);

    return LIKELY(named != NULL) ? named : region_define_named(name);
}

/* The region that stands for `base` when it is called from `site`. */
static inline uint32_t region_of_site(uint32_t base, const void *site)
{
    uint32_t region = address_map_get(&site_regions, site, base);

    return LIKELY(region != 0) ? region : region_define_site(base, site);
}

/* Stops recording the function in all threads. The converter closes its open calls at `time`. */
void region_throttle(const void *function, uint64_t time);

/* Call it after dlclose, since another library may take the addresses of one that has gone. */
void regions_forget_unloaded(void);

#endif
