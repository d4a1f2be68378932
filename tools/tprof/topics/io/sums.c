#include "tools/tprof/topics/io/sums.h"

#include "common/base/sort.h"
#include "tools/tprof/reader/summed.h"
#include "tools/tprof/topics/io/calls.h"

#include <stdlib.h>

static struct io_entry *entry_of(struct io_target target)
{
    return &target.table->entries.items[target.entry];
}

void io_sums_enter(struct io_sums_reader *reader, const struct cursor *at,
                   const struct frame *frame)
{
    reader->io_depth += is_io_call(at->trace, frame);
    *ARRAY_ADD(reader->claims) = (struct io_claim){0};
}

/* Only the outermost call of file I/O has its time counted. */
static bool is_timed(const struct io_sums_reader *reader, const struct cursor *at)
{
    const struct frame *call = library_call(at);

    return call != NULL && reader->io_depth == is_io_call(at->trace, call);
}

static struct io_entry_key key_of_deed(const char *layer, struct io_key place, unsigned deed)
{
    static const enum io_activity activities[] = {[IO_DID_READ] = IO_READING,
                                                  [IO_DID_WRITE] = IO_WRITING,
                                                  [IO_DID_FLUSH] = IO_FLUSHING,
                                                  [IO_DID_SEEK] = IO_SEEKING,
                                                  [IO_DID_OPEN] = IO_OPENING};
    unsigned action = IO_ACTION_OF(deed), detail = IO_DETAIL_OF(deed);
    struct io_entry_key key = {layer, place, IO_OTHER, .small_direction = -1};

    if (action >= IO_DID_READ && action < COUNT_OF(activities))
        key.activity = activities[action];
    if (key.activity < IO_DIRECTIONS) {
        key.size_class = detail < IO_SIZE_CLASSES ? detail : IO_SIZE_CLASSES - 1;
        if (io_class_minimum(key.size_class) < IO_SMALL_BYTES)
            key.small_direction = (int8_t)key.activity;
    } else if ((action == IO_DID_FLUSH || action == IO_DID_SEEK) &&
               (detail == IO_DID_READ || detail == IO_DID_WRITE)) {
        key.small_direction = (int8_t)activities[detail];
    }
    return key;
}

static struct io_target target_in(struct io_entry_table *table, struct io_entry_key key,
                                  bool is_timed)
{
    return (struct io_target){table, io_entry_index(table, &key), is_timed};
}

/* A call that only has a subject counts if it is the outermost call of file I/O. */
static struct io_target target_of_subject(struct io_sums_reader *reader, const struct cursor *at,
                                          uint32_t file)
{
    if (!is_timed(reader, at) || reader->io_depth == 0)
        return (struct io_target){0};
    return target_in(&reader->table, key_of_deed(NULL, key_at(at, file), IO_DID_EXAMINE), true);
}

/* Where the operations of the latest issuer were begun. */
static struct io_key place_of_issuer(const struct io_sums_reader *reader, const struct cursor *at,
                                     uint32_t file)
{
    const uint32_t ids[] = {reader->issuer.other, reader->issuer.id};
    struct frame frames[COUNT_OF(ids)];
    struct cursor issue = {.trace = at->trace, .location = at->location, .frames = frames};

    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        uint32_t region = ids[i] != 0 ? cursor_sum_index(at, TOTALS_MAP_REGION, ids[i]) : NONE;

        if (region != NONE)
            frames[issue.depth++] =
                (struct frame){.region = region,
                               .function = at->trace->regions.items[region].function,
                               .site = cursor_sum_index(at, TOTALS_MAP_SITE, ids[i])};
    }
    return key_at(&issue, file);
}

static struct io_target target_of_completion(struct io_sums_reader *reader, const struct cursor *at,
                                             const struct io_handle *handle,
                                             const struct totals_row *row)
{
    struct io_entry_key key =
        key_of_deed(handle->layer, place_of_issuer(reader, at, handle->file), row->variant);

    if (reader->issuer.id == 0)
        return target_in(&reader->requests.completed, io_request_kind(key), is_timed(reader, at));
    io_entry_for(&reader->requests.begun, &key)->calls -= row->values.count;
    return target_in(&reader->table, key, is_timed(reader, at));
}

static struct io_target target_of_handle(struct io_sums_reader *reader, const struct cursor *at,
                                         const struct totals_row *row)
{
    uint32_t index = cursor_sum_index(at, TOTALS_MAP_HANDLE, row->id);

    if (index == NONE || at->trace->handles.items[index].file == NONE)
        return (struct io_target){0};

    const struct io_handle *handle = &at->trace->handles.items[index];
    const struct io_handle *upper = upper_layer_of(reader->io_depth, at->trace, handle);
    struct io_entry_key key = key_of_deed(handle->layer, key_at(at, handle->file), row->variant);

    reader->last_layer = handle->layer;
    if (upper != NULL)
        return target_in(&reader->table, lower_key(at, upper, key.activity),
                         lower_call(at) != NULL);
    if (row->kind == TOTALS_IO_COMPLETED)
        return target_of_completion(reader, at, handle, row);
    if (row->variant == IO_DID_EXAMINE)
        return target_of_subject(reader, at, handle->file);
    return target_in(&reader->table, key, is_timed(reader, at));
}

static void take_fact(struct io_sums_reader *reader, const struct cursor *at,
                      const struct totals_row *row)
{
    const struct frame *call = library_call(at);
    uint64_t ticks = cursor_sum_ticks(at, row->values.ticks);

    reader->last_layer = NULL;
    reader->last =
        row->kind == TOTALS_IO_ON_PATH
            ? target_of_subject(reader, at, cursor_sum_index(at, TOTALS_MAP_FILE, row->id))
            : target_of_handle(reader, at, row);
    if (call != NULL)
        reader->claims.items[at->depth - 1].ticks += ticks;
    if (reader->last.table == NULL)
        return;

    struct io_entry *entry = entry_of(reader->last);

    /* dup2 and freopen also close a handle, and are still one call. */
    if (row->kind != TOTALS_IO_COMPLETED &&
        (row->variant != IO_DEED(IO_DID_CHANGE, 1) || call == NULL))
        entry->calls += row->values.count;
    entry->ticks += reader->last.is_timed ? ticks : 0;
    entry->bytes += row->values.bytes;
    entry->fetched_bytes += row->values.more;
}

static void take_addition(struct io_sums_reader *reader, const struct totals_row *row)
{
    struct io_entry_key key = entry_of(reader->last)->key;

    if (row->kind == TOTALS_IO_FAILED) {
        entry_of(reader->last)->failures += row->values.count;
    } else if (row->kind == TOTALS_IO_ISSUED && !key.is_lower) {
        io_entry_for(&reader->requests.begun, &key)->calls += row->values.count;
    } else if (row->kind == TOTALS_IO_MAPPED) {
        key.layer = reader->last_layer;
        io_entry_for(&reader->table, &key)->bytes += row->values.bytes;
    }
}

void io_sums_take(struct io_sums_reader *reader, const struct cursor *at,
                  const struct totals_row *row)
{
    switch (row->kind) {
    case TOTALS_IO_ON_HANDLE:
    case TOTALS_IO_ON_PATH:
    case TOTALS_IO_COMPLETED:
        take_fact(reader, at, row);
        break;
    case TOTALS_IO_ISSUER:
        reader->issuer = *row;
        break;
    case TOTALS_IO_CLAIMED:
        if (at->depth > 0)
            reader->claims.items[at->depth - 1].calls += row->values.count;
        break;
    case TOTALS_IO_BATCHES:
        reader->has_batches = true;
        break;
    case TOTALS_IO_EARLIER:
        if (library_call(at) != NULL)
            *ARRAY_ADD(reader->late_claims) = (struct io_late_claim){
                reader->last, at->depth, cursor_sum_ticks(at, row->values.ticks)};
        break;
    case TOTALS_IO_FAILED:
    case TOTALS_IO_ISSUED:
    case TOTALS_IO_MAPPED:
        if (reader->last.table != NULL)
            take_addition(reader, row);
        break;
    default:
        break;
    }
}

static uint64_t take_at_most(uint64_t *rest, uint64_t wanted)
{
    uint64_t taken = wanted < *rest ? wanted : *rest;

    *rest -= taken;
    return taken;
}

/* A late claim gets only what its calls have in the view. */
static void settle_claims(struct io_sums_reader *reader, const struct cursor *at,
                          const struct frame *frame, struct io_claim claim)
{
    struct io_entry_key key = key_of_deed(NULL, key_at(at, NONE), IO_DID_EXAMINE);
    bool counts = is_io_call(at->trace, frame) && is_timed(reader, at);
    struct io_entry *rest = io_entry_for(counts ? &reader->unclaimed : &reader->uncounted, &key);
    uint64_t calls = frame->calls, ticks = at->time - frame->enter;

    take_at_most(&calls, claim.calls);
    take_at_most(&ticks, claim.ticks);
    rest->calls += calls;
    rest->ticks += ticks;
    for (; reader->late_claims.count > 0; reader->late_claims.count--) {
        struct io_late_claim late = reader->late_claims.items[reader->late_claims.count - 1];

        if (late.depth != at->depth)
            break;
        ticks = take_at_most(&rest->ticks, late.ticks);
        if (late.target.is_timed)
            entry_of(late.target)->ticks += ticks;
    }
}

void io_sums_leave(struct io_sums_reader *reader, const struct cursor *at,
                   const struct frame *frame)
{
    struct io_claim claim = reader->claims.items[--reader->claims.count];

    if (library_call(at) != NULL)
        settle_claims(reader, at, frame, claim);
    reader->io_depth -= is_io_call(at->trace, frame);
}

void io_sums_merge(struct io_sums_reader *reader, struct io_requests *requests,
                   struct io_result *result)
{
    /* These calls had no file. */
    EACH (rest, reader->unclaimed.entries)
        if (rest->calls > 0 || rest->ticks > 0)
            *ARRAY_ADD(result->entries) = *rest;
    EACH (entry, reader->table.entries)
        *ARRAY_ADD(result->entries) = *entry;
    result->has_batches |= reader->has_batches;
    io_requests_merge(requests, &reader->requests);
    io_entry_table_free(&reader->table);
    io_entry_table_free(&reader->unclaimed);
    io_entry_table_free(&reader->uncounted);
    free(reader->claims.items);
    free(reader->late_claims.items);
}
