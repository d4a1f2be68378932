#include "tools/tprof/topics/io/analysis.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/sort.h"

#define FAILED UINT64_MAX

/* An operation, from its begin to its completion. */
struct operation {
    struct operation_key {
        uint32_t process, handle;
        uint64_t id;
    } key;
    struct io_key row;
    const char *layer;
    enum io_activity activity;
    bool is_lower, is_small;
    uint64_t moved; /* in a completion that is waiting for its begin */
    bool is_open;
};

/* The operations that have begun and have not completed. */
struct open_operations {
    struct intern keys;
    ARRAY(struct operation) slots; /* by the number of the key; free unless `is_open` */
};

/* The row that an open call's time is added to. The first I/O record in the call decides it. */
struct charge {
    size_t depth;
    struct io_key row;
    const char *layer;
    enum io_activity activity;
    int small_direction; /* or -1 */
};

struct io_state {
    struct io_result result; /* first, so that a pointer to the state is one to the result */
    struct io_table details;
    /* Operations that one thread began and another completed. */
    struct open_operations begun;
    ARRAY(struct operation) completed;
};

struct thread_io {
    struct io_table details;
    struct open_operations begun;
    ARRAY(struct operation) completed;
    ARRAY(struct charge) charges; /* outermost first */
    size_t io_depth;              /* open calls with a role of file I/O */
    bool has_batches;
    uint32_t fetched_attribute;
    /* What has moved since the last flush or seek. */
    uint32_t recent_handle;
    uint64_t recent_bytes;
    int recent_direction;
};

static bool is_io_call(const struct trace *trace, const struct frame *frame)
{
    OTF2_RegionRole role = trace->regions.items[frame->region].role;

    return role == OTF2_REGION_ROLE_FILE_IO || role == OTF2_REGION_ROLE_FILE_IO_METADATA;
}

/* The call that a record lies in, unless it lies directly in one of the program's functions. */
static const struct frame *library_call(const struct cursor *at)
{
    const struct frame *top = cursor_top(at);

    if (top == NULL || is_io_call(at->trace, top))
        return top;
    return at->trace->regions.items[top->region].paradigm == OTF2_PARADIGM_MPI ? top : NULL;
}

static struct io_key key_at(const struct cursor *at, uint32_t file)
{
    const struct frame *call = library_call(at);
    size_t callers = at->depth - (call != NULL);
    struct io_key key = {file, at->location->process, NONE, NONE, NONE};

    if (callers > 0 && at->trace->regions.items[at->frames[callers - 1].region].role !=
                           OTF2_REGION_ROLE_ARTIFICIAL)
        key.caller = at->frames[callers - 1].function;
    if (call != NULL) {
        key.site = call->site;
        key.call = call->function;
    }
    return key;
}

/* The handle of the layer above on whose behalf `handle` is used now, or NULL. A descriptor below
 * MPI-IO is always used on its behalf. A descriptor below a stdio stream may also be used by the
 * program directly, as C++ streams do. */
static const struct io_handle *upper_layer_of(const struct thread_io *local,
                                              const struct trace *trace,
                                              const struct io_handle *handle)
{
    const struct io_handle *parent =
        handle->parent != NONE ? &trace->handles.items[handle->parent] : NULL;

    return parent != NULL && (local->io_depth > 1 || strcmp(parent->layer, "MPI-IO") == 0) ? parent
                                                                                           : NULL;
}

static struct io_totals *totals_of(struct io_table *table, struct io_key key, const char *layer)
{
    return &io_table_row(table, key, layer)->totals;
}

static void charge_call(struct thread_io *local, const struct cursor *at, struct charge charge)
{
    size_t count = local->charges.count;

    if (library_call(at) == NULL ||
        (count > 0 && local->charges.items[count - 1].depth == at->depth))
        return;
    charge.depth = at->depth;
    *ARRAY_ADD(local->charges) = charge;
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

static void count_request(struct io_totals *totals, struct operation *operation, uint64_t calls,
                          uint64_t asked)
{
    int direction = (int)operation->activity;

    if (calls == 0)
        return;
    totals->sizes[direction][io_size_class(asked / calls)] += calls;
    operation->is_small = asked / calls < IO_SMALL_BYTES;
    totals->small_calls[direction] += operation->is_small ? calls : 0;
}

static void count_outcome(struct io_table *table, const struct operation *operation, uint64_t moved)
{
    struct io_totals *totals = totals_of(table, operation->row, operation->layer);

    if (moved == FAILED)
        totals->failures += !operation->is_lower;
    if (moved == FAILED || operation->activity >= IO_DIRECTIONS)
        return;
    (operation->is_lower ? totals->lower_bytes : totals->bytes)[operation->activity] += moved;
    totals->small_bytes[operation->activity] += operation->is_small ? moved : 0;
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

/* Counts the call that `event` lies in. */
static void count_call(struct thread_io *local, const struct cursor *at, const struct event *event,
                       struct operation *operation)
{
    const struct frame *call = library_call(at);
    uint64_t calls = call != NULL && call->calls > 1 ? call->calls : 1;
    struct io_totals *totals = totals_of(&local->details, operation->row, operation->layer);
    struct charge charge = {0, operation->row, operation->layer, operation->activity, -1};
    uint64_t fetched;

    totals->calls[operation->activity] += calls;
    if (cursor_attribute(at, local->fetched_attribute, &fetched))
        totals->fetched_bytes += fetched;
    local->has_batches |= calls > 1;
    if (operation->activity < IO_DIRECTIONS) {
        count_request(totals, operation, calls, event->io.bytes);
        note_recent(local, event->io.handle, (int)operation->activity, event->io.bytes);
        charge.small_direction = operation->is_small ? (int)operation->activity : -1;
    } else if (operation->activity == IO_FLUSHING || operation->activity == IO_SEEKING) {
        charge.small_direction = end_recent(local, event->io.handle);
    }
    charge_call(local, at, charge);
}

static void start(struct thread_io *local, const struct cursor *at, const struct event *event,
                  struct operation_key key)
{
    const struct io_handle *handle = &at->trace->handles.items[key.handle];
    const struct io_handle *upper = upper_layer_of(local, at->trace, handle);
    struct operation operation = {.key = key, .activity = activity_of(event)};

    if (upper != NULL) {
        operation.row = (struct io_key){upper->file, key.process, NONE, NONE, NONE};
        operation.layer = upper->layer;
        operation.is_lower = true;
        charge_call(local, at, (struct charge){.activity = IO_ACTIVITIES});
    } else {
        operation.row = key_at(at, handle->file);
        operation.layer = handle->layer;
        count_call(local, at, event, &operation);
    }
    if (event->kind == EVENT_IO_BEGIN)
        open_operation(&local->begun, operation);
}

static void complete(struct thread_io *local, const struct cursor *at, struct operation_key key,
                     uint64_t moved)
{
    const struct operation *operation = close_operation(&local->begun, &key);

    if (operation == NULL) {
        const struct io_handle *handle = &at->trace->handles.items[key.handle];

        *ARRAY_ADD(local->completed) = (struct operation){.key = key, .moved = moved};
        if (upper_layer_of(local, at->trace, handle) == NULL)
            charge_call(local, at,
                        (struct charge){0, key_at(at, handle->file), handle->layer, IO_OTHER, -1});
        return;
    }
    count_outcome(&local->details, operation, moved);
    if (!operation->is_lower)
        charge_call(local, at,
                    (struct charge){0, operation->row, operation->layer, operation->activity,
                                    operation->is_small ? (int)operation->activity : -1});
}

static void on_event(void *state, const struct cursor *at, const struct event *event)
{
    struct operation_key key = {at->location->process, event->io.handle, 0};
    const struct io_handle *handle = &at->trace->handles.items[key.handle];

    /* Other tracers record pipes and terminals, as handles without a file. */
    if (handle->file == NONE || event->kind == EVENT_IO_ISSUED) {
        if (handle->file == NONE)
            charge_call(state, at, (struct charge){.activity = IO_ACTIVITIES});
        return;
    }
    if (event->kind >= EVENT_IO_BEGIN)
        key.id = event->io.id;
    if (event->kind == EVENT_IO_COMPLETE || event->kind == EVENT_IO_CANCELLED)
        complete(state, at, key, event->kind == EVENT_IO_COMPLETE ? event->io.bytes : FAILED);
    else
        start(state, at, event, key);
}

static void on_enter(void *state, const struct cursor *at, const struct frame *frame)
{
    struct thread_io *local = state;

    local->io_depth += is_io_call(at->trace, frame);
}

static void on_leave(void *state, const struct cursor *at, const struct frame *frame)
{
    struct thread_io *local = state;
    size_t count = local->charges.count;
    bool is_io = is_io_call(at->trace, frame);
    struct charge charge;

    local->io_depth -= is_io;
    if (count > 0 && local->charges.items[count - 1].depth == at->depth)
        charge = local->charges.items[--local->charges.count];
    else if (is_io)
        charge = (struct charge){0, key_at(at, NONE), NULL, IO_OTHER, -1};
    else
        return;
    if (charge.activity != IO_ACTIVITIES && local->io_depth == 0) {
        struct io_totals *totals = totals_of(&local->details, charge.row, charge.layer);

        totals->ticks[charge.activity] += at->time - frame->enter;
        if (charge.small_direction >= 0)
            totals->small_ticks[charge.small_direction] += at->time - frame->enter;
    }
}

static void *create(const struct trace *trace)
{
    (void)trace;
    return xcalloc(1, sizeof(struct io_state));
}

static void *begin(void *result, const struct cursor *at)
{
    struct thread_io *local = at->trace->handles.count > 0 ? xcalloc(1, sizeof *local) : NULL;

    (void)result;
    if (local != NULL) {
        local->recent_handle = NONE;
        local->fetched_attribute = trace_find_attribute(at->trace, ATTRIBUTE_FETCHED_BYTES);
    }
    return local;
}

static void merge(void *result, void *finished, const struct cursor *at)
{
    struct io_state *state = result;
    struct thread_io *local = finished;

    (void)at;
    for (size_t i = 0; i < local->details.rows.count; i++) {
        const struct io_row *row = &local->details.rows.items[i];

        io_totals_add(totals_of(&state->details, row->key, row->layer), &row->totals);
    }
    EACH (operation, local->begun.slots)
        if (operation->is_open)
            open_operation(&state->begun, *operation);
    for (size_t i = 0; i < local->completed.count; i++)
        *ARRAY_ADD(state->completed) = local->completed.items[i];
    state->result.has_batches |= local->has_batches;
    io_table_free(&local->details);
    free_operations(&local->begun);
    free(local->completed.items);
    free(local->charges.items);
    free(local);
}

static void finish(void *result, const struct trace *trace)
{
    struct io_state *state = result;

    (void)trace;
    for (size_t i = 0; i < state->completed.count; i++) {
        const struct operation *operation =
            close_operation(&state->begun, &state->completed.items[i].key);

        if (operation != NULL)
            count_outcome(&state->details, operation, state->completed.items[i].moved);
    }
    io_result_build(&state->result, &state->details.rows);
}

static void destroy(void *result)
{
    struct io_state *state = result;

    free_operations(&state->begun);
    free(state->completed.items);
    io_table_free(&state->details);
    io_result_free(&state->result);
    free(state);
}

const struct analysis io_analysis = {
    .events = EVENTS_IO,
    .create = create,
    .begin = begin,
    .enter = on_enter,
    .leave = on_leave,
    .event = on_event,
    .merge = merge,
    .finish = finish,
    .destroy = destroy,
};
