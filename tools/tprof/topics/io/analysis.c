#include "tools/tprof/topics/io/analysis.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/sort.h"
#include "tools/tprof/topics/io/calls.h"
#include "tools/tprof/topics/io/sums.h"

#define FAILED UINT64_MAX

/* An operation, from its begin to its completion. */
struct operation {
    struct operation_key {
        uint32_t process, handle;
        uint64_t id;
    } key;
    uint32_t entry;
    /* In a completion that is waiting for its begin. Its call's ticks are in `entry` till then. */
    uint64_t moved, ticks;
    bool is_open;
};

/* The operations that have begun and have not completed. */
struct open_operations {
    struct intern keys;
    ARRAY(struct operation) slots; /* by the number of the key; free unless `is_open` */
};

/* The entry that an open call's time is added to. The first I/O record in the call decides it. */
struct charge {
    size_t depth;
    uint32_t entry;      /* NONE if the time is not counted */
    uint32_t completion; /* the index of the one in `completed` that decided it, or NONE */
};

struct io_state {
    struct io_result result; /* first, so that a pointer to the state is one to the result */
    /* Operations that one thread began and another completed. */
    struct open_operations begun;
    ARRAY(struct operation) completed;
    struct io_requests requests; /* the same from totals */
    bool has_io;
};

struct thread_io {
    struct io_entry_table table;
    struct open_operations begun;
    ARRAY(struct operation) completed;
    ARRAY(struct charge) charges; /* outermost first */
    size_t io_depth;              /* open calls with a role of file I/O */
    bool has_batches;
    struct io_sums_reader sums; /* takes the place of all the rest if totals are read */
    struct {
        uint32_t fetched, file, handle, error, mapped;
    } attributes;
    /* What has moved since the last flush or seek. */
    uint32_t recent_handle;
    uint64_t recent_bytes;
    int recent_direction;
};

static struct io_entry *entry_of(const struct thread_io *local, uint32_t index)
{
    return &local->table.entries.items[index];
}

static bool is_charged(const struct thread_io *local, const struct cursor *at)
{
    size_t count = local->charges.count;

    return count > 0 && local->charges.items[count - 1].depth == at->depth;
}

static void charge_completion(struct thread_io *local, const struct cursor *at, uint32_t entry,
                              uint32_t completion)
{
    if (library_call(at) != NULL && !is_charged(local, at))
        *ARRAY_ADD(local->charges) = (struct charge){at->depth, entry, completion};
}

static void charge_call(struct thread_io *local, const struct cursor *at, uint32_t entry)
{
    charge_completion(local, at, entry, NONE);
}

/* The entry of the current call, if that is neither an operation nor an opening or a seek. */
static uint32_t other_entry(struct thread_io *local, const struct cursor *at, uint32_t file,
                            const char *layer)
{
    struct io_entry_key key = {layer, key_at(at, file), IO_OTHER, .small_direction = -1};

    return io_entry_index(&local->table, &key);
}

/* Which direction's small requests a flush or a seek belongs to, or -1. */
static int end_recent(struct thread_io *local, uint32_t handle)
{
    bool is_small = local->recent_handle == handle && local->recent_bytes < IO_SMALL_BYTES;

    local->recent_bytes = 0;
    return is_small ? local->recent_direction : -1;
}

static void note_recent(struct thread_io *local, uint32_t handle, int direction, uint64_t bytes)
{
    if (local->recent_handle != handle)
        local->recent_bytes = 0;
    local->recent_handle = handle;
    local->recent_direction = direction;
    local->recent_bytes += bytes;
}

static void count_outcome(struct io_entry *entry, uint64_t moved)
{
    if (moved == FAILED)
        entry->failures++;
    else
        entry->bytes += moved;
}

/* Returns NULL if no such operation is open. The result holds until the next open_operation. */
static const struct operation *close_operation(struct open_operations *open,
                                               const struct operation_key *key)
{
    uint32_t index;

    if (!intern_remove(&open->keys, key, sizeof *key, &index))
        return NULL;
    open->slots.items[index].is_open = false;
    return &open->slots.items[index];
}

static void open_operation(struct open_operations *open, struct operation operation)
{
    uint32_t index = intern(&open->keys, &operation.key, sizeof operation.key, NULL);

    operation.is_open = true;
    *(index < open->slots.count ? &open->slots.items[index] : ARRAY_ADD(open->slots)) = operation;
}

static void free_operations(struct open_operations *open)
{
    intern_free(&open->keys);
    free(open->slots.items);
}

static enum io_activity activity_of(const struct event *event)
{
    switch (event->kind) {
    case EVENT_IO_CREATE:
        return IO_OPENING;
    case EVENT_IO_SEEK:
        return IO_SEEKING;
    case EVENT_IO_BEGIN:
        return event->io.mode == OTF2_IO_OPERATION_MODE_READ    ? IO_READING
               : event->io.mode == OTF2_IO_OPERATION_MODE_WRITE ? IO_WRITING
                                                                : IO_FLUSHING;
    default:
        return IO_OTHER;
    }
}

/* Counts the call that `event` lies in, and returns its entry. */
static uint32_t count_call(struct thread_io *local, const struct cursor *at,
                           const struct event *event, const struct io_handle *handle)
{
    const struct frame *call = library_call(at);
    uint64_t calls = call != NULL && call->calls > 1 ? call->calls : 1, fetched;
    enum io_activity activity = activity_of(event);
    struct io_entry_key key = {handle->layer, key_at(at, handle->file), activity,
                               .small_direction = -1};
    uint32_t index;

    if (activity < IO_DIRECTIONS) {
        key.size_class = (uint16_t)io_size_class(event->io.bytes / calls);
        key.small_direction =
            (int8_t)(event->io.bytes / calls < IO_SMALL_BYTES ? (int)activity : -1);
        note_recent(local, event->io.handle, (int)activity, event->io.bytes);
    } else if (activity == IO_FLUSHING || activity == IO_SEEKING) {
        key.small_direction = (int8_t)end_recent(local, event->io.handle);
    }
    index = io_entry_index(&local->table, &key);
    /* dup2 and freopen also close a handle, and are still one call. */
    if (activity != IO_OTHER || !is_charged(local, at))
        entry_of(local, index)->calls += calls;
    if (cursor_attribute(at, local->attributes.fetched, &fetched))
        entry_of(local, index)->fetched_bytes += fetched;
    local->has_batches |= calls > 1;
    return index;
}

/* The same for a call that is made on behalf of the layer above. */
static uint32_t count_lower_call(struct thread_io *local, const struct cursor *at,
                                 const struct io_handle *upper, enum io_activity activity)
{
    const struct frame *call = lower_call(at);
    struct io_entry_key key = lower_key(at, upper, activity);
    uint32_t index = io_entry_index(&local->table, &key);

    entry_of(local, index)->calls += call != NULL && call->calls > 1 ? call->calls : 1;
    return index;
}

static void start(struct thread_io *local, const struct cursor *at, const struct event *event,
                  struct operation_key key)
{
    const struct io_handle *handle = &at->trace->handles.items[key.handle];
    const struct io_handle *upper = upper_layer_of(local->io_depth, at->trace, handle);
    uint32_t entry = upper != NULL ? count_lower_call(local, at, upper, activity_of(event))
                                   : count_call(local, at, event, handle);

    if (upper == NULL || lower_call(at) != NULL)
        charge_call(local, at, entry);
    if (event->kind == EVENT_IO_BEGIN)
        open_operation(&local->begun, (struct operation){.key = key, .entry = entry});
}

static void complete(struct thread_io *local, const struct cursor *at, struct operation_key key,
                     uint64_t moved)
{
    const struct operation *operation = close_operation(&local->begun, &key);

    if (operation == NULL) {
        const struct io_handle *handle = &at->trace->handles.items[key.handle];
        uint32_t entry = NONE;

        if (upper_layer_of(local->io_depth, at->trace, handle) == NULL) {
            entry = other_entry(local, at, handle->file, handle->layer);
            charge_completion(local, at, entry, (uint32_t)local->completed.count);
        }
        *ARRAY_ADD(local->completed) = (struct operation){key, entry, .moved = moved};
        return;
    }
    count_outcome(entry_of(local, operation->entry), moved);
    if (!entry_of(local, operation->entry)->key.is_lower)
        charge_call(local, at, operation->entry);
}

static void on_record(void *state, const struct cursor *at, const struct event *event)
{
    struct operation_key key = {at->location->process, event->io.handle, 0};
    const struct io_handle *handle = &at->trace->handles.items[key.handle];

    /* Other tracers record pipes and terminals, as handles without a file. */
    if (handle->file == NONE || event->kind == EVENT_IO_ISSUED) {
        if (handle->file == NONE)
            charge_call(state, at, NONE);
        return;
    }
    if (event->kind >= EVENT_IO_BEGIN)
        key.id = event->io.id;
    if (event->kind == EVENT_IO_COMPLETE || event->kind == EVENT_IO_CANCELLED)
        complete(state, at, key, event->kind == EVENT_IO_COMPLETE ? event->io.bytes : FAILED);
    else
        start(state, at, event, key);
}

static void on_event(void *state, const struct cursor *at, const struct event *event)
{
    struct thread_io *local = state;

    if (event->kind == EVENT_SUM)
        io_sums_take(&local->sums, at, event->sum);
    else if (event->kind != EVENT_SLICE)
        on_record(local, at, event);
}

static void on_enter(void *state, const struct cursor *at, const struct frame *frame)
{
    struct thread_io *local = state;

    if (at->is_summed)
        io_sums_enter(&local->sums, at, frame);
    else
        local->io_depth += is_io_call(at->trace, frame);
}

/* The handle that the attributes of a Leave name, or NULL. */
static const struct io_handle *subject_handle(const struct thread_io *local,
                                              const struct cursor *at)
{
    uint64_t handle;

    return cursor_attribute(at, local->attributes.handle, &handle) &&
                   handle < at->trace->handles.count
               ? &at->trace->handles.items[handle]
               : NULL;
}

/* Counts an I/O call without an I/O record as it is left, and returns its entry or NONE. The
 * attributes of its Leave may say what it was made on. */
static uint32_t count_metadata(struct thread_io *local, const struct cursor *at,
                               const struct frame *frame)
{
    const struct io_handle *handle = subject_handle(local, at);
    const struct io_handle *upper =
        handle != NULL ? upper_layer_of(local->io_depth, at->trace, handle) : NULL;
    uint64_t file = handle != NULL ? handle->file : NONE, mapped = 0, error;
    const char *layer = NULL;

    if (upper != NULL)
        return count_lower_call(local, at, upper, IO_OTHER);
    if (local->io_depth > 1)
        return NONE;
    if (handle == NULL)
        cursor_attribute(at, local->attributes.file, &file);
    else if (cursor_attribute(at, local->attributes.mapped, &mapped))
        layer = handle->layer;

    uint32_t index =
        other_entry(local, at, file < at->trace->files.count ? (uint32_t)file : NONE, layer);
    struct io_entry *entry = entry_of(local, index);

    entry->calls += frame->calls;
    entry->bytes += mapped;
    entry->failures += cursor_attribute(at, local->attributes.error, &error);
    return index;
}

static void leave_call(struct thread_io *local, const struct cursor *at, const struct frame *frame)
{
    bool is_io = is_io_call(at->trace, frame);
    struct charge charge = {.entry = NONE, .completion = NONE};

    if (is_charged(local, at))
        charge = local->charges.items[--local->charges.count];
    else if (is_io)
        charge.entry = count_metadata(local, at, frame);
    local->io_depth -= is_io;
    if (charge.entry == NONE ||
        (local->io_depth > 0 && !entry_of(local, charge.entry)->key.is_lower))
        return;
    entry_of(local, charge.entry)->ticks += at->time - frame->enter;
    if (charge.completion != NONE)
        local->completed.items[charge.completion].ticks = at->time - frame->enter;
}

static void on_leave(void *state, const struct cursor *at, const struct frame *frame)
{
    struct thread_io *local = state;

    if (at->is_summed)
        io_sums_leave(&local->sums, at, frame);
    else
        leave_call(local, at, frame);
}

static void *create(const struct trace *trace)
{
    struct io_state *state = xcalloc(1, sizeof *state);

    state->has_io = trace->handles.count > 0 || trace->files.count > 0;
    /* A call that never returned has no file. */
    EACH (region, trace->regions)
        state->has_io |= is_io_role(region->role) && region->paradigm == OTF2_PARADIGM_NONE;
    return state;
}

static void *begin(void *result, const struct cursor *at)
{
    const struct trace *trace = at->trace;
    struct thread_io *local;

    if (!((const struct io_state *)result)->has_io)
        return NULL;
    local = xcalloc(1, sizeof *local);
    local->recent_handle = NONE;
    local->attributes.fetched = trace_find_attribute(trace, ATTRIBUTE_FETCHED_BYTES);
    local->attributes.file = trace_find_attribute(trace, ATTRIBUTE_IO_FILE);
    local->attributes.handle = trace_find_attribute(trace, ATTRIBUTE_IO_HANDLE);
    local->attributes.error = trace_find_attribute(trace, ATTRIBUTE_IO_ERROR);
    local->attributes.mapped = trace_find_attribute(trace, ATTRIBUTE_MAPPED_BYTES);
    return local;
}

static void merge(void *result, void *finished, const struct cursor *at)
{
    struct io_state *state = result;
    struct thread_io *local = finished;

    (void)at;
    EACH (operation, local->begun.slots) {
        operation->entry += (uint32_t)state->result.entries.count;
        if (operation->is_open)
            open_operation(&state->begun, *operation);
    }
    EACH (completion, local->completed) {
        completion->entry += (uint32_t)state->result.entries.count;
        *ARRAY_ADD(state->completed) = *completion;
    }
    io_entry_table_move(&local->table, &state->result.entries);
    io_sums_merge(&local->sums, &state->requests, &state->result);
    state->result.has_batches |= local->has_batches;
    free_operations(&local->begun);
    free(local->completed.items);
    free(local->charges.items);
    free(local);
}

static void finish(void *result, const struct trace *trace)
{
    struct io_state *state = result;

    EACH (completion, state->completed) {
        const struct operation *operation = close_operation(&state->begun, &completion->key);

        if (operation == NULL)
            continue;

        struct io_entry *entry = &state->result.entries.items[operation->entry];

        count_outcome(entry, completion->moved);
        if (completion->ticks > 0 && !entry->key.is_lower) {
            state->result.entries.items[completion->entry].ticks -= completion->ticks;
            entry->ticks += completion->ticks;
        }
    }
    io_requests_place(&state->requests, trace->view.phase != NULL, &state->result);
    io_result_sum(&state->result);
}

static void destroy(void *result)
{
    struct io_state *state = result;

    free_operations(&state->begun);
    free(state->completed.items);
    io_requests_free(&state->requests);
    io_result_free(&state->result);
    free(state);
}

const struct analysis io_analysis = {
    .events = EVENTS_IO | EVENTS_SUMS,
    .create = create,
    .begin = begin,
    .enter = on_enter,
    .leave = on_leave,
    .event = on_event,
    .merge = merge,
    .finish = finish,
    .destroy = destroy,
};
