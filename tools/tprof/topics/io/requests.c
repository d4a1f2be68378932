#include "tools/tprof/topics/io/requests.h"

#include "common/base/sort.h"

struct io_entry_key io_request_kind(struct io_entry_key key)
{
    key.place.caller = key.place.site = key.place.call = NONE;
    if (key.activity == IO_FLUSHING)
        key.small_direction = -1;
    return key;
}

static void add_entries(struct io_entry_table *all, const struct io_entry_table *part)
{
    EACH (entry, part->entries) {
        struct io_entry *sum = io_entry_for(all, &entry->key);

        sum->calls += entry->calls;
        sum->ticks += entry->ticks;
        sum->failures += entry->failures;
        sum->bytes += entry->bytes;
    }
}

void io_requests_merge(struct io_requests *all, struct io_requests *part)
{
    add_entries(&all->begun, &part->begun);
    add_entries(&all->completed, &part->completed);
    io_requests_free(part);
}

static struct io_entry *completions_of(struct io_requests *requests, const struct io_entry *begun)
{
    struct io_entry_key kind = io_request_kind(begun->key);

    return io_entry_for(&requests->completed, &kind);
}

/* A view may have more completions than beginnings. */
static uint64_t open_count(const struct io_entry *begun)
{
    return (int64_t)begun->calls > 0 ? begun->calls : 0;
}

static uint64_t take_share(uint64_t *rest, uint64_t part, uint64_t whole)
{
    uint64_t share = part < whole ? (uint64_t)((unsigned __int128)*rest * part / whole) : *rest;

    *rest -= share;
    return share;
}

/* Meanwhile, the `calls` of a kind's completions count its beginnings that have got no share yet.
 */
void io_requests_place(struct io_requests *requests, bool is_phase, struct io_result *result)
{
    EACH (begun, requests->begun.entries)
        completions_of(requests, begun)->calls += open_count(begun);
    EACH (begun, requests->begun.entries) {
        struct io_entry *rest = completions_of(requests, begun);
        uint64_t part = open_count(begun), whole = rest->calls;

        if (part == 0)
            continue;
        result->has_estimated_sites |= part < whole && rest->bytes + rest->ticks > 0;
        *ARRAY_ADD(result->entries) =
            (struct io_entry){begun->key, .ticks = take_share(&rest->ticks, part, whole),
                              .failures = take_share(&rest->failures, part, whole),
                              .bytes = take_share(&rest->bytes, part, whole)};
        rest->calls -= part;
    }
    EACH (rest, requests->completed.entries)
        if (!is_phase && (rest->ticks | rest->failures | rest->bytes) != 0)
            *ARRAY_ADD(result->entries) = *rest;
}

void io_requests_free(struct io_requests *requests)
{
    io_entry_table_free(&requests->begun);
    io_entry_table_free(&requests->completed);
}
