#include "tools/tprof/topics/profile/sampled/homes.h"

#include "common/base/sort.h"

#include <stdlib.h>

void homes_add(struct homes *homes, const struct placer *placer, struct placement placement,
               double seconds)
{
    for (size_t i = placement.first_call; i < placement.end_call; i++) {
        const struct placed_call *call = &placer->calls.items[i];
        uint32_t index = intern(&homes->keys, call, sizeof *call, NULL);

        if (index == homes->all.count)
            ARRAY_ADD(homes->all)->call = *call;
        homes->all.items[index].seconds += seconds;
    }
}

static int by_merit(const struct home *a, const struct home *b, const struct trace *trace)
{
    return compare_seconds(b->seconds, a->seconds)
               ?: trace_compare_paths(trace, a->call.merged, b->call.merged);
}

static int by_call(const void *left, const void *right, void *trace)
{
    const struct home *a = left, *b = right;

    return COMPARE(a->call.recorded, b->call.recorded) ?: COMPARE(a->call.site, b->call.site) ?:
           by_merit(a, b, trace);
}

void homes_sort(struct homes *homes, const struct trace *trace)
{
    SORT_WITH(homes->all, by_call, trace);
    for (uint32_t i = homes->all.count; i-- > 0;) {
        const struct home *home = &homes->all.items[i];
        uint32_t best = map_get(&homes->best, home->call.recorded);

        map_set(&homes->first, map_key(home->call.recorded, home->call.site), i);
        if (best == NONE || by_merit(home, &homes->all.items[best], trace) < 0)
            map_set(&homes->best, home->call.recorded, i);
    }
}

const struct home *homes_of(const struct homes *homes, uint32_t recorded, uint32_t site,
                            size_t *count)
{
    size_t first = map_get(&homes->first, map_key(recorded, site)), end = first;

    while (end < homes->all.count && homes->all.items[end].call.recorded == recorded &&
           homes->all.items[end].call.site == site)
        end++;
    *count = end - first;
    return *count > 0 ? &homes->all.items[first] : NULL;
}

static size_t depth_of(const struct trace *trace, uint32_t path)
{
    size_t depth = 0;

    for (; path != NONE; path = trace_path(trace, path).parent)
        depth++;
    return depth;
}

uint32_t homes_guess(const struct homes *homes, const struct trace *trace, uint32_t recorded,
                     uint32_t site)
{
    if (recorded == NONE)
        return NONE;

    uint32_t index = map_get(&homes->first, map_key(recorded, site));
    struct path step = trace_path(trace, recorded);

    /* Another site of the same function says nothing about this one. */
    if (index == NONE && site == NONE)
        index = map_get(&homes->best, recorded);
    if (index != NONE)
        return homes->all.items[index].call.merged;

    uint32_t parent = homes_guess(homes, trace, step.parent, NONE);

    if (depth_of(trace, parent) >= MAX_PATH_DEPTH)
        parent = trace_path(trace, parent).parent;
    return trace_path_below(trace, parent, step.function);
}

void homes_free(struct homes *homes)
{
    intern_free(&homes->keys);
    map_free(&homes->first);
    map_free(&homes->best);
    free(homes->all.items);
}
