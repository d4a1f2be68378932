#include "tools/tprof/web/strip.h"

#include "common/base/sort.h"
#include "tools/tprof/output/report.h"

struct strip strip_whole(struct track pattern)
{
    struct strip strip = {0};

    *ARRAY_ADD(strip.tracks) = pattern;
    return strip;
}

static bool overlaps_any(const struct track *track, struct stretches stretches)
{
    EACH (stretch, stretches)
        if (stretch->begin < track->to && stretch->end > track->from)
            return true;
    return false;
}

struct strip strip_with_gaps(struct track pattern, struct stretches stretches,
                             const struct stretches *chosen)
{
    struct strip strip = {.has_gaps = true};
    double length = 0;

    EACH (stretch, stretches) {
        struct track track = {.from = stretch->begin > pattern.from ? stretch->begin : pattern.from,
                              .to = stretch->end < pattern.to ? stretch->end : pattern.to};

        if (track.from < track.to && (chosen == NULL || overlaps_any(&track, *chosen))) {
            *ARRAY_ADD(strip.tracks) = track;
            length += (double)(track.to - track.from);
        }
    }
    /* Half of the room is shared equally, and half by length. */
    EACH (track, strip.tracks) {
        double part =
            (1 / (double)strip.tracks.count + (double)(track->to - track->from) / length) / 2;

        track->limit = pattern.limit < SIZE_MAX ? (size_t)(part * (double)pattern.limit) : SIZE_MAX;
        track->slices = (size_t)(part * (double)pattern.slices) ?: 1;
    }
    return strip;
}

void strip_add(struct strip *strip, uint64_t until, uint32_t value)
{
    for (; strip->open < strip->tracks.count; strip->open++) {
        track_add(&strip->tracks.items[strip->open], until, value);
        if (until < strip->tracks.items[strip->open].to)
            return;
    }
}

static json_t *track_json(struct track *track, value_numberer *number, void *context)
{
    json_t *segments = json_array();

    track_end(track, NONE);
    EACH (segment, track->segments) {
        json_array_append_new(segments, cell_count(segment->length));
        json_array_append_new(segments, json_integer(number(context, segment->path)));
    }
    free(track->segments.items);
    return json_pack("{so so}", "slice", track->is_reduced ? cell_count(track->step) : json_null(),
                     "segments", segments);
}

static json_t *stretches_json(struct strip *strip, value_numberer *number, void *context)
{
    json_t *stretches = json_array();

    EACH (track, strip->tracks) {
        json_t *stretch = track_json(track, number, context);

        json_object_set_new(stretch, "from", cell_count(track->from));
        json_object_set_new(stretch, "to", cell_count(track->to));
        json_array_append_new(stretches, stretch);
    }
    return json_pack("{sn s[] so}", "slice", "segments", "stretches", stretches);
}

json_t *strip_json(struct strip *strip, value_numberer *number, void *context)
{
    json_t *json = strip->has_gaps ? stretches_json(strip, number, context)
                                   : track_json(strip->tracks.items, number, context);

    free(strip->tracks.items);
    *strip = (struct strip){0};
    return json;
}
