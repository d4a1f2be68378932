#include "tools/convert/process/regions.h"

#include "tools/convert/otf2_output.h"

#include <stdlib.h>
#include <string.h>

static struct region *find(const struct regions *regions, uint64_t id)
{
    return id < regions->all.count && regions->all.items[id].base != 0 ? &regions->all.items[id]
                                                                       : NULL;
}

static void add_region(struct regions *regions, const struct spool_region *definition)
{
    const struct region *base = find(regions, definition->base);
    struct region region = {definition->id, definition->paradigm, 0, 0};

    if (definition->form == SPOOL_CALL_SITE) {
        if (base == NULL || base->base != definition->base)
            return;
        region = (struct region){definition->base, base->paradigm, 0, 0};
    }
    if (find(regions, definition->id) != NULL)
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

        /* Ids are dense, so none is larger than the number of words before it. */
        if (record.kind == SPOOL_REGION && region != NULL && region->id <= cursor) {
            add_region(regions, region);
        } else if (record.kind == SPOOL_THROTTLED && throttled != NULL &&
                   find(regions, throttled->region) != NULL) {
            find(regions, throttled->region)->throttled_at = throttled->time;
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

static uint8_t members_of(const struct regions *regions, uint64_t metric)
{
    return metric < regions->metric_members.count ? regions->metric_members.items[metric] : 0;
}

void regions_begin(struct regions *regions, uint64_t counters)
{
    regions->earliest = 0;
    regions->calls = 1;
    regions->counter_metric = (OTF2_MetricRef)(counters - 1);
    regions->counter_count = members_of(regions, counters - 1);
    memset(regions->counters, 0, sizeof regions->counters);
}

static void write_metric(struct timeline *timeline, OTF2_MetricRef metric, uint8_t count,
                         const OTF2_MetricValue *values)
{
    OTF2_Type types[TPROF_MAX_COUNTERS];

    memset(types, OTF2_TYPE_UINT64, sizeof types);
    OTF2_EvtWriter_Metric(timeline->writer, NULL, timeline->time, metric, count, types, values);
}

/* No two entries or exits of a location share a tick, for readers that sort by time alone. */
static inline void before_region_event(struct timeline *timeline)
{
    struct regions *regions = timeline->regions;

    if (timeline->time < regions->earliest)
        timeline->time = regions->earliest;
    regions->earliest = timeline->time + 1;
    if (regions->counter_count > 0)
        write_metric(timeline, regions->counter_metric, regions->counter_count, regions->counters);
}

/* Whether before_region_event has nothing to move or to write. */
static inline bool is_plain_moment(const struct timeline *timeline)
{
    return timeline->time >= timeline->regions->earliest && timeline->regions->counter_count == 0;
}

static __attribute__((noinline)) void enter_any(struct timeline *timeline, uint32_t id)
{
    struct regions *regions = timeline->regions;
    struct region *region = find(regions, id);
    uint64_t calls = regions->calls;

    regions->calls = 1;
    if (region == NULL) {
        OTF2_AttributeList_RemoveAllAttributes(timeline->attributes);
        return;
    }
    before_region_event(timeline);
    if (calls != 1)
        OTF2_AttributeList_AddUint64(timeline->attributes, CALLS_ATTRIBUTE, calls);
    if (region->base != id)
        OTF2_AttributeList_AddSourceCodeLocationRef(timeline->attributes, CALL_SITE_ATTRIBUTE, id);
    OTF2_EvtWriter_Enter(
        timeline->writer,
        calls != 1 || region->base != id || timeline->has_attributes ? timeline->attributes : NULL,
        timeline->time, region->base);
    timeline->has_attributes = false;
    region->open++;

    struct open_scope *scope = ARRAY_ADD(timeline->scopes);

    scope->close = NULL;
    scope->data[0] = id;
}

/* Most entries are plain, and then need only this, which saves no register. */
void timeline_enter(struct timeline *timeline, uint32_t id)
{
    struct regions *regions = timeline->regions;
    struct region *region = find(regions, id);

    if (region == NULL || region->base != id || regions->calls != 1 || timeline->has_attributes ||
        !is_plain_moment(timeline) || timeline->scopes.count == timeline->scopes.capacity) {
        enter_any(timeline, id);
        return;
    }

    struct open_scope *scope = &timeline->scopes.items[timeline->scopes.count++];

    scope->close = NULL;
    scope->data[0] = id;
    region->open++;
    regions->earliest = timeline->time + 1;
    OTF2_EvtWriter_Enter(timeline->writer, NULL, timeline->time, id);
}

static inline void close_top(struct timeline *timeline)
{
    const struct open_scope *top = &timeline->scopes.items[--timeline->scopes.count];

    if (top->close != NULL) {
        struct open_scope copy = *top;

        copy.close(timeline, &copy);
        return;
    }

    struct region *region = &timeline->regions->all.items[top->data[0]];

    region->open--;
    before_region_event(timeline);
    OTF2_EvtWriter_Leave(timeline->writer, NULL, timeline->time, region->base);
}

void timeline_close_to(struct timeline *timeline, size_t depth)
{
    while (timeline->scopes.count > depth)
        close_top(timeline);
}

static __attribute__((noinline)) void leave_any(struct timeline *timeline, uint32_t id)
{
    const struct region *region = find(timeline->regions, id);

    if (region == NULL || id == SPOOL_ROOT_REGION)
        return;
    for (uint64_t open = region->open; open > 0 && region->open == open;)
        close_top(timeline);
}

void timeline_leave(struct timeline *timeline, uint32_t id)
{
    size_t depth = timeline->scopes.count;

    if (depth == 0 || timeline->scopes.items[depth - 1].close != NULL ||
        timeline->scopes.items[depth - 1].data[0] != id || id == SPOOL_ROOT_REGION ||
        !is_plain_moment(timeline)) {
        leave_any(timeline, id);
        return;
    }

    struct region *region = &timeline->regions->all.items[id];

    timeline->scopes.count--;
    region->open--;
    timeline->regions->earliest = timeline->time + 1;
    OTF2_EvtWriter_Leave(timeline->writer, NULL, timeline->time, region->base);
}

void timeline_close_throttled(struct timeline *timeline, uint64_t time)
{
    while (timeline->scopes.count > 0) {
        const struct open_scope *top = &timeline->scopes.items[timeline->scopes.count - 1];
        uint64_t since = top->close ? 0 : timeline->regions->all.items[top->data[0]].throttled_at;

        if (since == 0 || since > time)
            return;
        if (timeline->time < since)
            timeline->time = since;
        close_top(timeline);
    }
}

/* The calls of a fold become one, as long as all of them together. */
static void write_fold(struct timeline *timeline, const struct spool_fold *fold)
{
    if (find(timeline->regions, fold->region) == NULL || fold->ticks >> 56 != 0)
        return;
    timeline->regions->calls = fold->calls;
    timeline_enter(timeline, (uint32_t)fold->region);
    timeline->time += fold->ticks;
    close_top(timeline);
}

void regions_record(struct timeline *timeline, const struct record *record)
{
    struct regions *regions = timeline->regions;
    const struct spool_gauge *gauge = RECORD_AS(record, struct spool_gauge);
    size_t counters_size = regions->counter_count * sizeof(uint64_t);

    if (record->kind == SPOOL_CALLS && record->size >= sizeof regions->calls)
        regions->calls = *(const uint64_t *)record->data;
    else if (record->kind == SPOOL_FOLD && record->size >= sizeof(struct spool_fold))
        write_fold(timeline, record->data);
    else if (record->kind == SPOOL_PAUSE || record->kind == SPOOL_RESUME)
        OTF2_EvtWriter_MeasurementOnOff(timeline->writer, NULL, timeline->time,
                                        record->kind == SPOOL_PAUSE ? OTF2_MEASUREMENT_OFF
                                                                    : OTF2_MEASUREMENT_ON);
    else if (record->kind == SPOOL_COUNTERS && record->size == counters_size)
        memcpy(regions->counters, record->data, counters_size);
    else if (record->kind == SPOOL_GAUGE && gauge != NULL &&
             members_of(regions, gauge->metric) == 1)
        write_metric(timeline, (OTF2_MetricRef)gauge->metric, 1,
                     &(OTF2_MetricValue){.unsigned_int = gauge->value});
}

uint32_t timeline_innermost(const struct timeline *timeline, enum tprof_paradigm paradigm)
{
    for (size_t depth = timeline->scopes.count; depth-- > 0;) {
        const struct open_scope *scope = &timeline->scopes.items[depth];

        if (scope->close == NULL &&
            timeline->regions->all.items[scope->data[0]].paradigm == paradigm)
            return (uint32_t)scope->data[0];
    }
    return 0;
}

void timeline_open(struct timeline *timeline, struct open_scope scope)
{
    *ARRAY_ADD(timeline->scopes) = scope;
}

struct open_scope *timeline_find(struct timeline *timeline, scope_closer *kind)
{
    for (size_t depth = timeline->scopes.count; depth-- > 0;)
        if (timeline->scopes.items[depth].close == kind)
            return &timeline->scopes.items[depth];
    return NULL;
}

void timeline_end(struct timeline *timeline, const struct open_scope *scope)
{
    timeline_close_to(timeline, (size_t)(scope - timeline->scopes.items) + 1);
    timeline->scopes.count--;
}
