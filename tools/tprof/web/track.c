#include "tools/tprof/web/track.h"

#include "common/base/sort.h"

static void show(struct track *track, uint32_t path, uint64_t slices)
{
    size_t count = track->segments.count;

    if (count > 0 && track->segments.items[count - 1].path == path)
        track->segments.items[count - 1].length += slices;
    else
        *ARRAY_ADD(track->segments) = (struct segment){slices, path};
}

static void close_slice(struct track *track)
{
    struct path_balance *chosen = &track->balances.items[track->present.items[0]];

    EACH (index, track->present) {
        struct path_balance *balance = &track->balances.items[*index];

        balance->is_present = false;
        if (balance->owed > chosen->owed)
            chosen = balance;
    }
    chosen->owed -= (int64_t)track->filled;
    show(track, chosen->path, 1);
    track->present.count = 0;
    track->filled = 0;
}

static void fill_slice(struct track *track, uint32_t path, uint64_t ticks)
{
    uint32_t index = map_number(&track->balance_of, path);

    if (index == track->balances.count)
        ARRAY_ADD(track->balances)->path = path;

    struct path_balance *balance = &track->balances.items[index];

    if (!balance->is_present)
        *ARRAY_ADD(track->present) = index;
    balance->is_present = true;
    balance->owed += (int64_t)ticks;
    track->filled += ticks;
    if (track->filled == track->step)
        close_slice(track);
}

static void add_reduced(struct track *track, uint32_t path, uint64_t ticks)
{
    while (ticks > 0) {
        uint64_t room = track->step - track->filled;

        if (track->filled == 0 && ticks >= room) {
            show(track, path, ticks / room);
            ticks %= room;
        } else {
            uint64_t part = ticks < room ? ticks : room;

            fill_slice(track, path, part);
            ticks -= part;
        }
    }
}

static void reduce(struct track *track)
{
    __typeof__(track->segments) exact = track->segments;

    track->segments = (__typeof__(exact)){0};
    track->is_reduced = true;
    track->step = (track->to - track->from - 1) / track->slices + 1;
    EACH (segment, exact)
        add_reduced(track, segment->path, segment->length);
    free(exact.items);
}

void track_add(struct track *track, uint64_t until, uint32_t path)
{
    if (until <= track->from || track->from + track->done >= track->to)
        return;

    uint64_t ticks = (until < track->to ? until : track->to) - track->from - track->done;

    track->done += ticks;
    if (track->is_reduced) {
        add_reduced(track, path, ticks);
        return;
    }
    *ARRAY_ADD(track->segments) = (struct segment){ticks, path};
    if (track->segments.count > track->limit)
        reduce(track);
}

void track_end(struct track *track, uint32_t path)
{
    track_add(track, track->to, path);
    if (track->filled > 0)
        close_slice(track);
    map_free(&track->balance_of);
    free(track->balances.items);
    free(track->present.items);
}
