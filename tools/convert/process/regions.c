#include "tools/convert/process/regions.h"

#include <stdlib.h>

static void add_region(struct regions *regions, const struct spool_region *definition)
{
    const struct region *base = regions_find(regions, definition->base);
    struct region region = {definition->id, definition->paradigm, 0, 0};

    if (definition->form == SPOOL_CALL_SITE) {
        if (base == NULL || base->base != definition->base)
            return;
        region = (struct region){definition->base, base->paradigm, 0, 0};
    }
    if (regions_find(regions, definition->id) != NULL)
        return;
    ARRAY_RESERVE(regions->all, (size_t)definition->id + 1)[definition->id] = region;
    if (definition->id >= regions->all.count)
        regions->all.count = (size_t)definition->id + 1;
}

void regions_read(struct regions *regions, const struct records *definitions)
{
    struct record record;

    *regions = (struct regions){0};
    for (size_t cursor = 0; records_next(definitions, &cursor, &record);) {
        const struct spool_region *region = RECORD_AS(&record, struct spool_region);
        const struct spool_throttled *throttled = RECORD_AS(&record, struct spool_throttled);
        const struct spool_metric *metric = RECORD_AS(&record, struct spool_metric);

        /* Ids have no gaps and each takes a definition, so one that is larger than the number of
         * words before it is damage. */
        if (record.kind == SPOOL_REGION && region != NULL && region->id <= cursor) {
            add_region(regions, region);
        } else if (record.kind == SPOOL_THROTTLED && throttled != NULL &&
                   regions_find(regions, throttled->region) != NULL) {
            regions_find(regions, throttled->region)->throttled_at = throttled->time;
            regions->has_throttled = true;
        } else if (record.kind == SPOOL_METRIC && metric != NULL &&
                   metric->id == regions->metric_members.count &&
                   metric->members <= TPROF_MAX_COUNTERS) {
            *ARRAY_ADD(regions->metric_members) = metric->members;
        }
    }
}

void regions_free(struct regions *regions)
{
    free(regions->all.items);
    free(regions->metric_members.items);
}
