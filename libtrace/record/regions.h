/* Dense numbers for functions, calls and constructs, given on first use. */
#ifndef TPROF_RECORD_REGIONS_H
#define TPROF_RECORD_REGIONS_H
#include "libtrace/record/address_map.h"

/* In place of a function's region: it is throttled or filtered. */
#define REGION_OFF UINT32_MAX

extern __attribute__((visibility("hidden"))) struct table *function_regions, *site_regions;

/* The function's region, REGION_OFF, or 0 if it has none yet. */
static inline uint32_t region_of_function(const void *function)
{
    return table_get(&function_regions, function, 0);
}

uint32_t region_define_function(const void *function);
uint32_t region_define_site(uint32_t base, const void *site);

/* The region that stands for `base` when it is called from `site`. */
static inline uint32_t region_of_site(uint32_t base, const void *site)
{
    uint32_t region = table_get(&site_regions, site, base);

    return __builtin_expect(region != 0, 1) ? region : region_define_site(base, site);
}

/* Stops recording the function in all threads. The converter closes its open calls at `time`. */
void region_throttle(const void *function, uint64_t time);

/* After dlclose: another library may take the addresses of one that has gone. */
void regions_forget_unloaded(void);

#endif
