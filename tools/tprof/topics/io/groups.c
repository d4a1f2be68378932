#include "tools/tprof/topics/io/groups.h"

#include "common/base/sort.h"

#include <string.h>

uint64_t io_class_minimum(unsigned size_class)
{
    return size_class == 0 ? 0 : UINT64_C(1) << 2 * (size_class - 1);
}

static uint64_t sum_from(enum io_activity first, const uint64_t values[IO_ACTIVITIES])
{
    uint64_t sum = 0;

    for (int activity = (int)first; activity < IO_ACTIVITIES; activity++)
        sum += values[activity];
    return sum;
}

uint64_t io_calls(const struct io_totals *totals)
{
    return sum_from(IO_READING, totals->calls);
}

uint64_t io_ticks(const struct io_totals *totals)
{
    return sum_from(IO_READING, totals->ticks);
}

uint64_t io_lower_calls(const struct io_totals *totals)
{
    return sum_from(IO_READING, totals->lower.calls);
}

uint64_t io_metadata_calls(const struct io_totals *totals)
{
    return sum_from(IO_OPENING, totals->calls);
}

uint64_t io_metadata_ticks(const struct io_totals *totals)
{
    return sum_from(IO_OPENING, totals->ticks);
}

static void add_entry(struct io_totals *totals, const struct io_entry *entry)
{
    const struct io_entry_key *key = &entry->key;
    uint32_t activity = key->activity;

    if (key->is_lower) {
        totals->lower.calls[activity] += entry->calls;
        totals->lower.ticks += entry->ticks;
        if (activity < IO_DIRECTIONS)
            totals->lower.bytes[activity] += entry->bytes;
        return;
    }
    totals->calls[activity] += entry->calls;
    totals->ticks[activity] += entry->ticks;
    totals->fetched_bytes += entry->fetched_bytes;
    *(activity < IO_OPENING ? &totals->failures : &totals->metadata_failures) += entry->failures;
    if (key->small_direction >= 0)
        totals->small_ticks[key->small_direction] += entry->ticks;
    if (activity == IO_OTHER)
        totals->mapped_bytes += entry->bytes;
    if (activity >= IO_DIRECTIONS)
        return;
    totals->bytes[activity] += entry->bytes;
    totals->sizes[activity][key->size_class] += entry->calls;
    if (key->small_direction >= 0) {
        totals->small_calls[activity] += entry->calls;
        totals->small_bytes[activity] += entry->bytes;
    }
}

static const struct io_entry *entry_at(const struct io_groups *groups, size_t place)
{
    return &groups->entries[groups->order.items[place]];
}

static struct io_key group_of(const struct io_entry *entry, unsigned by)
{
    struct io_key key = entry->key.place;

    if (!(by & IO_BY_FILE))
        key.file = NONE;
    if (!(by & IO_BY_PROCESS))
        key.process = NONE;
    if (!(by & IO_BY_CALLER))
        key.caller = key.site = NONE;
    if (!(by & IO_BY_CALL))
        key.call = NONE;
    if (!(by & IO_BY_LOWER_CALL))
        key.lower_call = NONE;
    return key;
}

/* The time of only one layer counts. */
static uint64_t ticks_in(const struct io_groups *groups, const struct io_entry *entry)
{
    return entry->key.is_lower == ((groups->by & IO_BY_LOWER_CALL) != 0) ? entry->ticks : 0;
}

static int compare_groups(const struct io_entry *left, const struct io_entry *right, unsigned by)
{
    struct io_key a = group_of(left, by), b = group_of(right, by);

    return memcmp(&a, &b, sizeof a);
}

/* Within a group, each process's entries come together. */
static int by_group(const void *left, const void *right, void *context)
{
    const struct io_groups *groups = context;
    const struct io_entry *a = &groups->entries[*(const uint32_t *)left];
    const struct io_entry *b = &groups->entries[*(const uint32_t *)right];

    return compare_groups(a, b, groups->by) ?: COMPARE(a->key.place.process, b->key.place.process);
}

static int longest_first(const void *left, const void *right)
{
    const struct io_group *a = left, *b = right;

    return COMPARE(b->ticks, a->ticks) ?: COMPARE(a->first, b->first);
}

static bool is_wanted(const struct io_entry_key *key, unsigned by)
{
    return (key->place.file != NONE || !(by & IO_BY_FILE)) &&
           (key->is_lower || !(by & IO_BY_LOWER_CALL)) &&
           ((key->activity >= IO_OPENING && !key->is_lower) || !(by & IO_ONLY_METADATA));
}

struct io_groups io_groups_make(const io_entries *entries, unsigned by)
{
    return io_groups_where(entries, by, NULL, NULL);
}

struct io_groups io_groups_where(const io_entries *entries, unsigned by, io_filter *wanted,
                                 const void *context)
{
    struct io_groups groups = {.entries = entries->items, .by = by};

    for (uint32_t i = 0; i < entries->count; i++)
        if (is_wanted(&entries->items[i].key, by) &&
            (wanted == NULL || wanted(&entries->items[i], context)))
            *ARRAY_ADD(groups.order) = i;
    SORT_WITH(groups.order, by_group, &groups);
    for (uint32_t first = 0, end = 0; first < groups.order.count; first = end) {
        uint64_t ticks = 0;

        while (end < groups.order.count &&
               compare_groups(entry_at(&groups, first), entry_at(&groups, end), by) == 0)
            ticks += ticks_in(&groups, entry_at(&groups, end++));
        *ARRAY_ADD(groups.list) = (struct io_group){first, end - first, ticks};
    }
    SORT(groups.list, longest_first);
    return groups;
}

static void add_layer(struct io_row *row, const char *layer)
{
    if (!row->has_handle)
        row->layer = layer;
    else if (row->layer != NULL && strcmp(row->layer, layer) != 0)
        row->layer = NULL;
    row->has_handle = true;
}

struct io_row io_group_row(const struct io_groups *groups, const struct io_group *group)
{
    struct io_row row = {.key = group_of(entry_at(groups, group->first), groups->by)};
    uint32_t process = NONE;
    uint64_t process_ticks = 0;

    for (uint32_t i = 0; i < group->count; i++) {
        const struct io_entry *entry = entry_at(groups, group->first + i);

        if (entry->key.place.process != process) {
            process = entry->key.place.process;
            process_ticks = 0;
            row.processes++;
        }
        process_ticks += ticks_in(groups, entry);
        if (process_ticks > row.slowest_ticks)
            row.slowest_ticks = process_ticks;
        if (entry->key.layer != NULL)
            add_layer(&row, entry->key.layer);
        add_entry(&row.totals, entry);
    }
    return row;
}

void io_groups_free(struct io_groups *groups)
{
    free(groups->order.items);
    free(groups->list.items);
}
