#include "gpu/busy.h"

#include "common/base/bounds.h"

#include <stdlib.h>
#include <string.h>

/* The older half becomes one stretch. */
static void forget_gaps(struct busy_times *busy)
{
    struct host_span *items = busy->items;
    size_t kept = BUSY_STRETCHES / 2;

    busy->known_from = most_of(busy->known_from, items[kept - 1].start);
    items[0].end = items[kept - 1].end;
    memmove(items + 1, items + kept, kept * sizeof *items);
    busy->count = kept + 1;
}

/* The index of the first stretch that does not end before `time`. */
static size_t first_reaching(const struct busy_times *busy, uint64_t time)
{
    size_t low = 0, high = busy->count;

    while (low < high) {
        size_t middle = (low + high) / 2;

        if (busy->items[middle].end < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The command touches the stretches from `first` to before `end`. */
static struct device_place place_among(const struct busy_times *busy, struct host_span command,
                                       size_t first, size_t end)
{
    const struct host_span *items = busy->items;
    struct device_place place = {0};

    for (size_t i = first; i < end; i++)
        place.overlap +=
            least_of(items[i].end, command.end) - most_of(items[i].start, command.start);
    for (size_t i = first ?: 1; i <= end && i < busy->count; i++)
        if (command.start < items[i].start && command.end > items[i - 1].end)
            place.shortened = most_of(place.shortened, items[i].start - items[i - 1].end);
    if (busy->count > 0 && first == busy->count)
        place.idle = command.start - items[first - 1].end;
    else if (busy->count > 0 && end == 0)
        place.idle = items[0].start - command.end;
    if (command.start < busy->known_from)
        place.shortened = DEVICE_UNKNOWN_GAP;
    return place;
}

struct device_place busy_add(struct busy_times *busy, struct host_span command)
{
    struct host_span *items = busy->items =
        busy->items ?: calloc(BUSY_STRETCHES, sizeof *busy->items);

    if (items == NULL)
        return (struct device_place){.shortened = DEVICE_UNKNOWN_GAP};
    if (busy->count == BUSY_STRETCHES)
        forget_gaps(busy);

    size_t first = first_reaching(busy, command.start), end = first;

    while (end < busy->count && items[end].start <= command.end)
        end++;

    struct device_place place = place_among(busy, command, first, end);

    if (first < end)
        command = (struct host_span){least_of(items[first].start, command.start),
                                     most_of(items[end - 1].end, command.end)};
    memmove(items + first + 1, items + end, (busy->count - end) * sizeof *items);
    items[first] = command;
    busy->count = busy->count + 1 - (end - first);
    return place;
}
