#include "gpu/ranges.h"

#include <search.h>
#include <stdlib.h>

struct address_range {
    uintptr_t first, last, value;
};

/* Ranges that overlap are equal. */
static int compare(const void *left, const void *right)
{
    const struct address_range *a = left, *b = right;

    return (a->first > b->last) - (a->last < b->first);
}

/* Needs the lock. */
static uintptr_t find(struct ranges *ranges, const struct address_range *key, bool removes)
{
    struct address_range **node = tfind(key, &ranges->root, compare), *range = node ? *node : NULL;
    uintptr_t value = range != NULL ? range->value : 0;

    if (range != NULL && removes) {
        tdelete(range, &ranges->root, compare);
        free(range);
    }
    return value;
}

void ranges_put(struct ranges *ranges, const void *start, size_t size, uintptr_t value)
{
    struct address_range *range = size > 0 && value != 0 ? malloc(sizeof *range) : NULL;

    if (range == NULL)
        return;
    *range = (struct address_range){(uintptr_t)start, (uintptr_t)start + size - 1, value};
    pthread_mutex_lock(&ranges->lock);
    while (find(ranges, range, true) != 0)
        continue;
    if (tsearch(range, &ranges->root, compare) == NULL)
        free(range);
    pthread_mutex_unlock(&ranges->lock);
}

static uintptr_t look_up(struct ranges *ranges, const void *address, bool removes)
{
    pthread_mutex_lock(&ranges->lock);

    uintptr_t value =
        find(ranges, &(struct address_range){(uintptr_t)address, (uintptr_t)address, 0}, removes);

    pthread_mutex_unlock(&ranges->lock);
    return value;
}

uintptr_t ranges_get(struct ranges *ranges, const void *address)
{
    return look_up(ranges, address, false);
}

uintptr_t ranges_take(struct ranges *ranges, const void *address)
{
    return look_up(ranges, address, true);
}
