/* What the conversion of events needs to know about one process's regions and metrics. A region is
 * something that can be entered and left, such as a function. A call site has a region id of its
 * own, which stands for the region that is called there. */
#ifndef TPROF_CONVERT_PROCESS_REGIONS_H
#define TPROF_CONVERT_PROCESS_REGIONS_H
#include "common/format/core.h"
#include "tools/convert/records.h"

struct region {
    uint32_t base; /* its own id, or for a call site that of the called region; 0 if undefined */
    uint32_t paradigm;
    uint64_t open;         /* how many of its calls are open on the current timeline */
    uint64_t throttled_at; /* when the recorder stopped recording it, or 0 */
};

struct regions {
    ARRAY(struct region) all; /* by id */
    bool has_throttled;
    ARRAY(uint32_t) metric_members; /* how many values each metric has */
};

void regions_read(struct regions *regions, const struct records *definitions);
void regions_free(struct regions *regions);

/* Returns NULL if the process has not defined the region. */
static inline struct region *regions_find(const struct regions *regions, uint64_t id)
{
    return id < regions->all.count && regions->all.items[id].base != 0 ? &regions->all.items[id]
                                                                       : NULL;
}

/* Returns 0 if the process has not defined the metric. */
static inline uint8_t regions_metric_members(const struct regions *regions, uint64_t metric)
{
    return metric < regions->metric_members.count ? regions->metric_members.items[metric] : 0;
}

#endif
