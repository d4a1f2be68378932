#include "tools/convert/process/timeline.h"

#include "tools/convert/attributes.h"

#include <string.h>

void timeline_begin(struct timeline *timeline, struct regions *regions, uint64_t counters)
{
    timeline->regions = regions;
    timeline->calls = 1;
    timeline->counter_metric = (OTF2_MetricRef)(counters - 1);
    timeline->counter_count = regions_metric_members(regions, counters - 1);
}

void timeline_write_metric(struct timeline *timeline, OTF2_MetricRef metric, uint8_t count,
                           const OTF2_MetricValue *values)
{
    OTF2_Type types[TPROF_MAX_COUNTERS];

    memset(types, OTF2_TYPE_UINT64, sizeof types);
    OTF2_EvtWriter_Metric(timeline->writer, NULL, timeline->time, metric, count, types, values);
}

/* Moves the time on so that no two entries or exits of a location share a tick, because some
 * readers sort events by time alone. Then writes the counters, if the thread has any. */
static inline void before_region_event(struct timeline *timeline)
{
    if (timeline->time < timeline->earliest)
        timeline->time = timeline->earliest;
    timeline->earliest = timeline->time + 1;
    if (timeline->counter_count > 0)
        timeline_write_metric(timeline, timeline->counter_metric, timeline->counter_count,
                              timeline->counters);
}

/* Whether before_region_event has nothing to move or to write. */
static inline bool is_plain_moment(const struct timeline *timeline)
{
    return timeline->time >= timeline->earliest && timeline->counter_count == 0;
}

static __attribute__((noinline)) void enter_slow(struct timeline *timeline, uint32_t id)
{
    struct region *region = regions_find(timeline->regions, id);
    uint64_t calls = timeline->calls;

    timeline->calls = 1;
    /* The root is open already when the state after a gap enters it. */
    if (region == NULL || (id == SPOOL_ROOT_REGION && timeline->is_after_gap)) {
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

/* Most entries have no attributes and no counters. They take this fast path, which is kept apart
 * from enter_slow so that it need not save any register. */
void timeline_enter(struct timeline *timeline, uint32_t id)
{
    struct region *region = regions_find(timeline->regions, id);

    if (region == NULL || region->base != id || timeline->calls != 1 || timeline->has_attributes ||
        !is_plain_moment(timeline) || timeline->scopes.count == timeline->scopes.capacity) {
        enter_slow(timeline, id);
        return;
    }

    struct open_scope *scope = &timeline->scopes.items[timeline->scopes.count++];

    scope->close = NULL;
    scope->data[0] = id;
    region->open++;
    timeline->earliest = timeline->time + 1;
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
    OTF2_EvtWriter_Leave(timeline->writer, timeline->has_attributes ? timeline->attributes : NULL,
                         timeline->time, region->base);
    timeline->has_attributes = false;
}

void timeline_close_to(struct timeline *timeline, size_t depth)
{
    while (timeline->scopes.count > depth)
        close_top(timeline);
}

/* Closes all that is open inside the innermost call of the region, and then that call. */
static __attribute__((noinline)) void leave_slow(struct timeline *timeline, uint32_t id)
{
    const struct region *region = regions_find(timeline->regions, id);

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
        leave_slow(timeline, id);
        return;
    }

    struct region *region = &timeline->regions->all.items[id];

    timeline->scopes.count--;
    region->open--;
    timeline->earliest = timeline->time + 1;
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

bool timeline_take(struct timeline *timeline, scope_closer *kind, struct open_scope *taken)
{
    const struct open_scope *scope = timeline_find(timeline, kind);

    if (scope == NULL)
        return false;
    *taken = *scope;
    timeline_close_to(timeline, (size_t)(scope - timeline->scopes.items) + 1);
    timeline->scopes.count--;
    return true;
}
