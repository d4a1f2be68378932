/* The first pass over the events: notes each thread's outermost MPI calls and their ops. */
#include "tools/tprof/diagnosis/waits/collector.h"

#include "common/base/bounds.h"

bool is_finalize(const struct mpi_run *run, const struct mpi_thread *thread,
                 const struct mpi_call *call)
{
    return call->enter >= thread->before_finalize && call->place < run->waits.places.count &&
           run->roles[place_function(run->trace, &run->waits.places.items[call->place])].flags &
               ROLE_FINALIZE;
}

uint32_t place_at(struct mpi_run *run, uint32_t path, uint32_t site)
{
    uint32_t index = map_number(&run->place_index, map_key(path, site));

    if (index == run->waits.places.count)
        *ARRAY_ADD(run->waits.places) = (struct place){.path = path, .site = site};
    return index;
}

void *begin_calls(void *run, const struct cursor *at)
{
    if (at->location->kind != LOCATION_THREAD ||
        !at->trace->processes.items[at->location->process].is_rank)
        return NULL;

    struct call_collector *local = xcalloc(1, sizeof *local);

    local->roles = ((struct mpi_run *)run)->roles;
    local->attributes = &((struct mpi_run *)run)->attributes;
    local->syncs.handle_attribute = ((struct mpi_run *)run)->handle_attribute;
    local->polls.longest_turn = trace_ticks(at->trace, LONGEST_TURN_SECONDS);
    local->keeps_bytes = ((struct mpi_run *)run)->visit != NULL;
    local->is_summed = location_stretches(at->trace, at->index).count > 0;
    local->stretch = (struct hole){.rank = at->location->process, .location = at->index};
    local->thread = (struct mpi_thread){.location = at->index,
                                        .rank = at->location->process,
                                        .before_init = UINT64_MAX,
                                        .after_init = UINT64_MAX,
                                        .before_finalize = UINT64_MAX,
                                        .paused = UINT64_MAX};
    return local;
}

void enter_call(void *state, const struct cursor *at, const struct frame *frame)
{
    struct call_collector *local = state;
    unsigned role = local->roles[frame->function].flags;

    if (role == 0 || local->depth > 0)
        return;
    local->too_large |= local->thread.calls.count == MAX_CALLS;
    if (local->too_large)
        return;

    uint32_t place = map_number(&local->places, map_key(frame->path, frame->site));

    if (place == local->place_keys.count)
        *ARRAY_ADD(local->place_keys) = map_key(frame->path, frame->site);
    *ARRAY_ADD(local->thread.calls) =
        (struct mpi_call){.enter = at->time,
                          .place = place,
                          .is_file = (role & ROLE_FILE) != 0,
                          .began_in_gap = frame->calls == 0 && local->gaps > 0,
                          .can_wait = !(role & ROLE_TEST),
                          .is_synchronous = (role & ROLE_SYNCHRONOUS) != 0};
    local->depth = at->depth;
    local->role = local->roles[frame->function];
    local->first_op = local->thread.ops.count;
    local->syncs.seen = (struct scope){NONE, NONE};
    local->syncs.has_file_request = false;
    if (role & ROLE_POLL || local->polls.count > 0)
        see_call_in_loop(local, frame);
    if (role & ROLE_INIT)
        local->thread.before_init = at->time;
    if (role & ROLE_FINALIZE && (frame->calls > 0 || local->gaps == 0))
        local->thread.before_finalize = at->time;
}

void leave_call(void *state, const struct cursor *at, const struct frame *frame)
{
    struct call_collector *local = state;
    struct mpi_thread *thread = &local->thread;

    if (at->depth != local->depth)
        return;

    if (local->role.sync != SYNC_NONE || local->syncs.has_file_request)
        end_sync_call(local, at, frame);
    set_leave(thread, &thread->calls.items[thread->calls.count - 1], at->time);
    if (local->role.flags & (ROLE_POLL | ROLE_CLOCK))
        see_poll_end(local, at, frame);
    if (local->role.flags & ROLE_INIT)
        thread->after_init = at->time;
    local->depth = 0;
}

static uint32_t channel_of(struct call_collector *local, struct channel channel)
{
    uint32_t peer = map_number(&local->peers, map_key(channel.comm, channel.peer));
    uint32_t index = map_number(&local->channels, map_key(peer, channel.tag));

    if (index == local->thread.channels.count)
        *ARRAY_ADD(local->thread.channels) = channel;
    return index;
}

void add_unpaired_start(struct call_collector *local, uint64_t request, uint32_t op)
{
    const struct mpi_thread *thread = &local->thread;

    *ARRAY_ADD(local->unpaired) =
        (struct unpaired_request){.request = request,
                                  .time = thread->calls.items[thread->ops.items[op].call].enter,
                                  .op = op,
                                  .kind = EVENT_ISEND};
}

void start_request(struct call_collector *local, uint64_t request, uint32_t op)
{
    uint32_t earlier = map_get(&local->requests, request);

    if (earlier != NONE)
        add_unpaired_start(local, request, earlier);
    map_set(&local->requests, request, op);
}

/* A receive whose place in the order of posting is not known gets no partner, but still counts.
 * One that was posted elsewhere may precede any other of the stretch. */
static void end_without_place(struct call_collector *local, uint32_t start, uint32_t end,
                              struct channel channel)
{
    struct op *ops = local->thread.ops.items;
    uint32_t posted = start != NONE ? start : end;
    struct hole taken = hole_at(local, posted, local->thread.calls.items[ops[posted].call].enter);
    struct hole open = local->stretch;

    taken.kind = SPOOL_UNRECORDED_RECEIVES;
    taken.count = 1;
    open.kind = SPOOL_OPEN_RECEIVE;
    taken.channel = open.channel = channel;
    *ARRAY_ADD(local->holes) = taken;
    if (start == NONE)
        *ARRAY_ADD(local->holes) = open;
    else
        ops[start].kind = OP_VOID;
    ops[end].kind = ops[end].kind == OP_FREED_DONE ? OP_FREED_DONE : OP_RECV_DONE;
}

static void end_request(struct call_collector *local, const struct cursor *at,
                        const struct event *event)
{
    struct channel channel = {event->mpi.comm, event->mpi.peer, event->mpi.tag};
    uint64_t request = request_key(local, event->mpi.request), is_overtaken = 0;
    uint32_t start = map_take(&local->requests, request);
    enum op_kind started_as = start != NONE ? local->thread.ops.items[start].kind : OP_VOID;
    uint64_t is_freed = 0;

    cursor_attribute(at, local->attributes->freed, &is_freed);
    if (local->gaps > 0 && event->kind == EVENT_IRECV)
        cursor_attribute(at, local->attributes->overtaken, &is_overtaken);

    uint32_t end = add_op(local, is_freed && event->kind == EVENT_IRECV ? OP_FREED_DONE : OP_VOID,
                          NONE, false);
    struct op *ops = local->thread.ops.items;

    if (local->is_summed && event->kind == EVENT_IRECV && (start == NONE || is_overtaken)) {
        end_without_place(local, start, end, channel);
    } else if (local->is_summed && start == NONE) {
        ops[end].kind = event->kind == EVENT_ISEND_COMPLETE ? OP_SEND_DONE : OP_VOID;
    } else if (start == NONE) {
        *ARRAY_ADD(local->unpaired) =
            (struct unpaired_request){request, at->time, 0, end, event->kind, channel};
        ops[end].is_tiny = event->kind == EVENT_IRECV && event->mpi.bytes < TINY_BYTES;
    } else if (event->kind == EVENT_IRECV && started_as == OP_IRECV) {
        ops[start].link = channel_of(local, channel);
        ops[start].is_tiny = event->mpi.bytes < TINY_BYTES;
        ops[end] = (struct op){start, ops[end].call, is_freed ? OP_FREED_DONE : OP_RECV_DONE,
                               ops[start].is_tiny};
    } else if (event->kind == EVENT_ISEND_COMPLETE && started_as == OP_ISEND) {
        ops[end] = (struct op){start, ops[end].call, OP_SEND_DONE, ops[start].is_tiny};
    } else {
        ops[start].kind = ops[end].kind = OP_VOID;
    }
}

enum op_kind kind_of_collective(OTF2_CollectiveOp op, bool is_root)
{
    switch (op) {
    case OTF2_COLLECTIVE_OP_BARRIER:
        return OP_BARRIER;
    case OTF2_COLLECTIVE_OP_ALLGATHER:
    case OTF2_COLLECTIVE_OP_ALLGATHERV:
    case OTF2_COLLECTIVE_OP_ALLTOALL:
    case OTF2_COLLECTIVE_OP_ALLTOALLV:
    case OTF2_COLLECTIVE_OP_ALLTOALLW:
    case OTF2_COLLECTIVE_OP_ALLREDUCE:
    case OTF2_COLLECTIVE_OP_REDUCE_SCATTER:
    case OTF2_COLLECTIVE_OP_REDUCE_SCATTER_BLOCK:
        return OP_NXN;
    case OTF2_COLLECTIVE_OP_BCAST:
    case OTF2_COLLECTIVE_OP_SCATTER:
    case OTF2_COLLECTIVE_OP_SCATTERV:
        return is_root ? OP_BROADCAST_ROOT : OP_BROADCAST;
    case OTF2_COLLECTIVE_OP_REDUCE:
    case OTF2_COLLECTIVE_OP_GATHER:
    case OTF2_COLLECTIVE_OP_GATHERV:
        return is_root ? OP_REDUCE_ROOT : OP_REDUCE;
    default:
        return OP_VOID;
    }
}

bool is_tiny_collective(const struct trace *trace, const struct event *event, enum op_kind kind)
{
    uint64_t blocks = kind == OP_BROADCAST || kind == OP_REDUCE
                          ? 1
                          : trace->comms.items[event->mpi.comm].group->size;

    return kind != OP_BARRIER &&
           most_of(event->mpi.bytes, event->mpi.received) < TINY_BYTES * blocks;
}

/* Every member makes syncs of the same collectives, so the order of the rest still pairs them. */
static void add_collective(struct call_collector *local, const struct cursor *at,
                           const struct event *event)
{
    const struct comm *comm = &at->trace->comms.items[event->mpi.comm];
    enum op_kind kind = kind_of_collective(event->mpi.op, event->mpi.peer == local->thread.rank);
    struct channel channel = {event->mpi.comm, event->mpi.peer, event->mpi.op};

    if (comm_size(comm) <= 1)
        return;
    if (kind == OP_VOID || local->role.flags & ROLE_NEIGHBOURS)
        see_sync_record(local, at, event);
    else
        add_op(local, kind, channel_of(local, channel), is_tiny_collective(at->trace, event, kind));
}

/* For the op that is added next. */
static void keep_bytes(struct mpi_thread *thread, uint64_t bytes)
{
    ARRAY_RESERVE(thread->bytes, thread->ops.count + 1);
    thread->bytes.items[thread->ops.count] = bytes;
}

void see_record(void *state, const struct cursor *at, const struct event *event)
{
    struct call_collector *local = state;
    struct channel channel = {event->mpi.comm, event->mpi.peer, event->mpi.tag};
    bool is_tiny = event->mpi.bytes < TINY_BYTES;

    if (event->kind == EVENT_PAUSE || event->kind == EVENT_RESUME)
        see_pause(local, at, event->kind == EVENT_PAUSE);
    if (event->kind == EVENT_GAP_BEGIN || event->kind == EVENT_GAP_END)
        see_gap(local, at, event->kind == EVENT_GAP_BEGIN);
    if (event->kind == EVENT_PARAMETER)
        add_hole(local, at, event->mpi.bytes);
    if (local->depth == 0)
        return;
    if (local->polls.count > 0)
        see_record_in_loop(local, event);
    if (local->keeps_bytes && (event->kind == EVENT_RECV || event->kind == EVENT_IRECV))
        keep_bytes(&local->thread, event->mpi.bytes);
    switch (event->kind) {
    case EVENT_SEND:
    case EVENT_RECV:
        add_op(local, event->kind == EVENT_SEND ? OP_SEND : OP_RECV, channel_of(local, channel),
               is_tiny);
        break;
    case EVENT_ISEND:
        start_request(local, request_key(local, event->mpi.request),
                      add_op(local, OP_ISEND, channel_of(local, channel), is_tiny));
        break;
    case EVENT_IRECV_REQUEST:
        start_request(local, request_key(local, event->mpi.request),
                      add_op(local, OP_IRECV, NONE, false));
        break;
    case EVENT_IRECV:
    case EVENT_ISEND_COMPLETE:
    case EVENT_REQUEST_CANCELLED:
        end_request(local, at, event);
        break;
    case EVENT_COLLECTIVE_END:
        add_collective(local, at, event);
        break;
    default:
        see_sync_record(local, at, event);
        break;
    }
}

static void number_places(struct mpi_run *run, struct call_collector *local)
{
    uint32_t *numbers = xcalloc(local->place_keys.count + 1, sizeof *numbers);

    for (size_t i = 0; i < local->place_keys.count; i++) {
        numbers[i] = place_at(run, local->place_keys.items[i] >> 32, local->place_keys.items[i]);
        run->waits.places.items[numbers[i]].waits_for_files |=
            map_get(&local->syncs.file_places, i) != NONE;
    }
    EACH (call, local->thread.calls)
        call->place = numbers[call->place];
    free(numbers);
}

static void add_thread(struct mpi_run *run, struct call_collector *local)
{
    struct mpi_thread *thread = &local->thread;

    for (size_t i = 0; local->requests.slots != NULL && i <= local->requests.mask; i++)
        if (local->requests.slots[i].stored != 0)
            add_unpaired_start(local, local->requests.slots[i].key,
                               local->requests.slots[i].stored - 1);
    thread->has_holes = local->holes.count > 0;
    thread->first_op = run->op_count;
    run->op_count += thread->ops.count;
    number_places(run, local);
    EACH (op, thread->ops)
        if (ends_request(op) && op->link != NONE)
            op->link += thread->first_op;
    merge_syncs(run, local);
    merge_polls(run, local);
    EACH (hole, local->holes) {
        hole->op += thread->first_op;
        *ARRAY_ADD(run->holes) = *hole;
    }
    EACH (end, local->unpaired) {
        end->op += thread->first_op;
        end->rank = thread->rank;
        *ARRAY_ADD(run->unpaired) = *end;
    }
    /* The arrays are complete, and may hold twice the room that they need. */
    thread->calls.items =
        xreallocarray(thread->calls.items, thread->calls.count, sizeof(struct mpi_call));
    thread->ops.items = xreallocarray(thread->ops.items, thread->ops.count, sizeof(struct op));
    thread->channels.capacity = thread->channels.count;
    thread->channels.items =
        xreallocarray(thread->channels.items, thread->channels.count, sizeof(struct channel));
    *ARRAY_ADD(run->threads) = *thread;
}

void free_thread(struct mpi_thread *thread)
{
    free(thread->calls.items);
    free(thread->long_durations.items);
    free(thread->ops.items);
    free(thread->channels.items);
    free(thread->bytes.items);
}

void merge_calls(void *result, void *state, const struct cursor *at)
{
    struct mpi_run *run = result;
    struct call_collector *local = state;

    if (local->is_summed && at->location->thread == 0)
        read_marks(at->trace, &local->thread);
    run->too_large |= local->too_large || local->thread.ops.count >= NONE - run->op_count ||
                      local->place_keys.count + run->waits.places.count > MAX_PLACES;
    if (!run->too_large &&
        (at->location->thread == 0 || local->thread.calls.count > 0 || local->holes.count > 0))
        add_thread(run, local);
    else
        free_thread(&local->thread);
    map_free(&local->places);
    map_free(&local->peers);
    map_free(&local->channels);
    map_free(&local->requests);
    free_sync_collector(&local->syncs);
    free(local->polls.spins.items);
    free(local->place_keys.items);
    free(local->unpaired.items);
    free(local->holes.items);
    free(local);
}
