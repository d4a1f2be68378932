/* What the first pass notes of the calls that become a struct sync. */
#include "tools/tprof/diagnosis/waits/collector.h"

/* Keeps the ids of operations on files apart from those of MPI's requests. */
#define FILE_REQUEST (UINT64_C(1) << 63)

static const struct scope NO_SCOPE = {NONE, NONE};

struct sync *add_sync(struct call_collector *local, enum sync_type type, enum wait_kind kind,
                      struct scope scope)
{
    uint32_t op = add_op(local, OP_SYNC, local->syncs.all.count, false);
    struct sync *sync = ARRAY_ADD(local->syncs.all);

    *sync = (struct sync){op,         scope.scope,
                          scope.peer, NONE,
                          NONE,       NONE,
                          NONE,       type,
                          kind,       .is_among_neighbours = local->role.flags & ROLE_NEIGHBOURS};
    return sync;
}

static bool has_others(const struct cursor *at, uint32_t comm)
{
    return comm != NONE && comm_size(&at->trace->comms.items[comm]) > 1;
}

static enum wait_kind wait_in(OTF2_CollectiveOp operation)
{
    switch (kind_of_collective(operation, false)) {
    case OP_BARRIER:
        return WAIT_AT_BARRIER;
    case OP_NXN:
        return WAIT_AT_NXN;
    case OP_BROADCAST:
        return LATE_BROADCAST;
    case OP_REDUCE:
        return EARLY_REDUCE;
    default:
        if (operation == OTF2_COLLECTIVE_OP_SCAN || operation == OTF2_COLLECTIVE_OP_EXSCAN)
            return EARLY_SCAN;
        return operation == OTF2_COLLECTIVE_OP_DESTROY_HANDLE ? WAIT_AT_FREE : WAIT_AT_CREATE;
    }
}

static void describe_collective(struct call_collector *local, const struct cursor *at,
                                const struct event *event, struct sync *sync)
{
    enum op_kind kind = kind_of_collective(event->mpi.op, event->mpi.peer == local->thread.rank);

    sync->scope = event->mpi.comm;
    sync->peer = event->mpi.peer;
    sync->kind = wait_in(event->mpi.op);
    sync->moves_data = sync->kind >= WAIT_AT_NXN && sync->kind <= EARLY_SCAN;
    local->thread.ops.items[sync->op].is_tiny =
        sync->moves_data && is_tiny_collective(at->trace, event, kind);
}

static void begin_request(struct call_collector *local, uint64_t key, struct sync *start)
{
    start->is_known = true;
    map_set(&local->syncs.requests, key, start - local->syncs.all.items);
}

/* Returns the sync that ends that of `start`. */
static struct sync *add_end(struct call_collector *local, uint32_t start, enum sync_type type)
{
    struct sync *end = add_sync(local, type, local->syncs.all.items[start].kind, NO_SCOPE);

    local->syncs.all.items[start].end = end - local->syncs.all.items;
    return end;
}

/* One whose start is not on this thread counts as started here. */
static void complete_collective(struct call_collector *local, const struct cursor *at,
                                const struct event *event)
{
    uint32_t start = map_take(&local->syncs.requests, request_key(local, event->mpi.request));

    if (!has_others(at, event->mpi.comm))
        return;
    if (start == NONE) {
        describe_collective(local, at, event, add_sync(local, SYNC_POSTED, 0, NO_SCOPE));
        return;
    }
    describe_collective(local, at, event, &local->syncs.all.items[start]);
    describe_collective(local, at, event, add_end(local, start, SYNC_DONE));
}

static void see_file_record(struct call_collector *local, const struct cursor *at,
                            const struct event *event)
{
    const unsigned posted = OTF2_IO_OPERATION_FLAG_COLLECTIVE | OTF2_IO_OPERATION_FLAG_NON_BLOCKING;
    struct sync_collector *syncs = &local->syncs;
    uint32_t comm = at->trace->handles.items[event->io.handle].comm;
    uint64_t key = request_key(local, event->io.id) ^ FILE_REQUEST;

    if (comm == NONE || at->depth != local->depth)
        return;
    syncs->seen.scope = comm;
    if (local->role.sync == SYNC_FILE)
        return;
    if (event->kind == EVENT_IO_BEGIN && (event->io.flags & posted) == posted &&
        has_others(at, comm)) {
        begin_request(local, key,
                      add_sync(local, SYNC_FILE, WAIT_AT_FILE,
                               (struct scope){comm, cursor_top(at)->function}));
    } else if (event->kind == EVENT_IO_COMPLETE) {
        uint32_t start = map_take(&syncs->requests, key);

        syncs->has_file_request = true;
        if (start != NONE)
            add_end(local, start, SYNC_DONE);
    }
}

static void see_lock(struct call_collector *local, const struct event *event)
{
    struct sync_collector *syncs = &local->syncs;
    struct scope scope = {event->epoch.window, event->epoch.target};
    uint64_t key = map_key(scope.scope, scope.peer);

    if (event->kind == EVENT_RMA_RELEASE_LOCK) {
        uint32_t start = map_take(&syncs->locks, key);

        if (start != NONE)
            add_end(local, start, SYNC_UNLOCK)->peer =
                scope.peer != NONE ? scope.peer : syncs->target - 1;
    } else if (map_get(&syncs->locks, key) == NONE || local->gaps > 0) {
        map_set(&syncs->locks, key, syncs->all.count);
        add_sync(local, SYNC_LOCK, LOCK_CONTENTION, scope)->is_exclusive =
            event->epoch.is_exclusive;
        syncs->awaits_flush = true;
        syncs->target = scope.peer + 1;
    }
}

void see_sync_record(struct call_collector *local, const struct cursor *at,
                     const struct event *event)
{
    switch (event->kind) {
    case EVENT_COLLECTIVE_END:
        describe_collective(local, at, event, add_sync(local, SYNC_COLLECTIVE, 0, NO_SCOPE));
        break;
    case EVENT_COLLECTIVE_REQUEST:
        begin_request(local, request_key(local, event->mpi.request),
                      add_sync(local, SYNC_POSTED, 0, NO_SCOPE));
        break;
    case EVENT_COLLECTIVE_COMPLETE:
        complete_collective(local, at, event);
        break;
    case EVENT_RMA_PUT ... EVENT_RMA_ATOMIC:
        local->syncs.target = event->mpi.peer + 1;
        break;
    case EVENT_RMA_COLLECTIVE_END:
        local->syncs.seen.scope = event->mpi.comm;
        break;
    case EVENT_RMA_GROUP_SYNC:
        local->syncs.seen = (struct scope){event->epoch.window, event->epoch.group};
        break;
    case EVENT_RMA_REQUEST_LOCK:
    case EVENT_RMA_RELEASE_LOCK:
        see_lock(local, event);
        break;
    case EVENT_IO_CREATE ... EVENT_IO_COMPLETE:
        see_file_record(local, at, event);
        break;
    default:
        break;
    }
}

/* Fences and epochs have no records after a gap, and some calls on files have none in other tools'
 * traces. They are taken to be on what the last call at that place, or else of that type, was on.
 */
static struct scope scope_of_call(struct call_collector *local)
{
    struct sync_collector *syncs = &local->syncs;
    uint32_t place = local->thread.calls.items[local->thread.calls.count - 1].place;
    struct scope *here = &ARRAY_RESERVE(syncs->at_place, place + 1)[place];
    struct scope *typical = &syncs->of_type[local->role.sync];

    if (syncs->seen.scope != NONE)
        *here = *typical = (struct scope){syncs->seen.scope + 1, syncs->seen.peer};
    else if (local->role.flags & ROLE_POLL)
        return NO_SCOPE;

    struct scope known = here->scope != 0 ? *here : *typical;

    return (struct scope){known.scope - 1, known.peer};
}

static void end_file_call(struct call_collector *local, const struct cursor *at,
                          const struct frame *frame)
{
    uint64_t handle;

    if (cursor_attribute(at, local->syncs.handle_attribute, &handle) &&
        handle < at->trace->handles.count)
        local->syncs.seen.scope = at->trace->handles.items[handle].comm;

    uint32_t comm = scope_of_call(local).scope;

    if (comm == NONE ? local->is_summed : has_others(at, comm))
        add_sync(local, SYNC_FILE, WAIT_AT_FILE, (struct scope){comm, frame->function});
}

/* A wait that completes nothing but requests on files is file I/O. Totals do not tell. */
static void end_file_wait(struct call_collector *local)
{
    struct mpi_thread *thread = &local->thread;
    struct mpi_call *call = &thread->calls.items[thread->calls.count - 1];
    bool is_file = true;

    for (size_t i = local->first_op; i < thread->ops.count; i++)
        is_file &= thread->ops.items[i].kind == OP_SYNC &&
                   local->syncs.all.items[thread->ops.items[i].link].kind == WAIT_AT_FILE;
    if (is_file)
        map_set(&local->syncs.file_places, call->place, 0);
    call->is_file |= is_file && !local->is_summed && !(local->role.flags & ROLE_POLL);
}

void end_sync_call(struct call_collector *local, const struct cursor *at, const struct frame *frame)
{
    struct call_role role = local->role;

    if (role.sync == SYNC_NONE) {
        end_file_wait(local);
    } else if (role.sync == SYNC_FILE) {
        end_file_call(local, at, frame);
    } else if (role.sync == SYNC_PROBE) {
        add_sync(local, SYNC_PROBE, LATE_SENDER, NO_SCOPE);
    } else if (role.sync == SYNC_BRIDGE) {
        add_sync(local, SYNC_BRIDGE, role.kind, (struct scope){0, NONE});
    } else if (role.sync == SYNC_FLUSH) {
        /* A library may put off taking a lock until the first. Of the rest, most are short. */
        if (local->syncs.awaits_flush ||
            trace_seconds(at->trace, (double)(at->time - frame->enter)) > LATENCY_SECONDS)
            add_sync(local, SYNC_FLUSH, LOCK_CONTENTION,
                     (struct scope){NONE, local->syncs.target - 1});
        local->syncs.awaits_flush = false;
    } else {
        struct scope scope = scope_of_call(local);

        /* In a long run, one whose scope is unknown must not pass for a call that did not wait. */
        if (scope.scope == NONE ? local->is_summed && !(role.flags & ROLE_POLL)
                                : role.sync != SYNC_WINDOW || has_others(at, scope.scope))
            add_sync(local, role.sync, role.kind, scope);
    }
}

void merge_syncs(struct mpi_run *run, struct call_collector *local)
{
    uint32_t first = run->syncs.count;

    EACH (sync, local->syncs.all) {
        local->thread.ops.items[sync->op].link += first;
        sync->op += local->thread.first_op;
        sync->end += sync->end != NONE ? first : 0;
        *ARRAY_ADD(run->syncs) = *sync;
    }
}

void free_sync_collector(struct sync_collector *syncs)
{
    map_free(&syncs->requests);
    map_free(&syncs->locks);
    map_free(&syncs->file_places);
    free(syncs->all.items);
    free(syncs->at_place.items);
}
