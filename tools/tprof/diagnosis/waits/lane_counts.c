/* Counts a lane's messages through the gaps of a rank's threads. */
#include "tools/tprof/diagnosis/waits/match.h"

void count_in_lane(struct lane_parts *parts, uint32_t lane, struct lane_count *sum,
                   const struct hole *hole)
{
    uint32_t index = map_number(&parts->index, map_key(lane, hole->location));

    if (index == parts->all.count)
        *ARRAY_ADD(parts->all) = (struct lane_count){0};

    struct lane_count *part = &parts->all.items[index], before = *part;

    if (hole->is_restart) {
        *part = (struct lane_count){hole->count, hole->tags, !hole->is_counted};
    } else {
        part->count += hole->count;
        part->tags += hole->count * tag_hash(hole->channel.tag);
    }
    sum->count += part->count - before.count;
    sum->tags += part->tags - before.tags;
    sum->unknown += part->unknown - before.unknown;
}

void free_lane_parts(struct lane_parts *parts)
{
    map_free(&parts->index);
    free(parts->all.items);
    *parts = (struct lane_parts){0};
}
