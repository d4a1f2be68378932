/* Turns libotf2's callbacks into the stream's events. */
#include "common/format/channels.h"
#include "tools/tprof/reader/stream.h"
#include "tools/tprof/reader/summed.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

/* Defines the library's callback on_NAME, which advances the stream and then runs `statement`. */
#define RECORD(name, statement, ...)                                                               \
    static OTF2_CallbackCode on_##name(OTF2_LocationRef location, OTF2_TimeStamp time,             \
                                       uint64_t position, void *stream,                            \
                                       OTF2_AttributeList *attributes, ##__VA_ARGS__)              \
    {                                                                                              \
        return stream_advance(stream, time, attributes) && (statement) ? OTF2_CALLBACK_SUCCESS     \
                                                                       : OTF2_CALLBACK_INTERRUPT;  \
    }

#define LISTEN(name) OTF2_EvtReaderCallbacks_Set##name##Callback(callbacks, on_##name)

static uint32_t resolve(struct stream *stream, enum id_kind kind, uint32_t id)
{
    uint32_t index = index_of(stream->trace, kind, id);

    if (index == NONE)
        stream_damaged(stream, "refers to things that are not defined");
    return index;
}

static bool emit(struct stream *stream, enum event_family family, struct event event)
{
    stream_event(stream, family, &event);
    return true;
}

/* Calls */

static bool leave(struct stream *stream, uint32_t region)
{
    stream_leave(stream, region);
    return true;
}

static uint32_t region_of_context(struct stream *stream, uint32_t id)
{
    uint32_t context = resolve(stream, ID_CONTEXT, id);

    return context != NONE ? stream->trace->contexts.items[context].region : NONE;
}

static inline uint32_t region_of(struct stream *stream, uint32_t id)
{
    return id < stream->trace->reader->ids[ID_REGION].dense ? id : resolve(stream, ID_REGION, id);
}

RECORD(Enter, stream_enter(stream, region_of(stream, id)), OTF2_RegionRef id)
RECORD(Leave, leave(stream, region_of(stream, id)), OTF2_RegionRef id)
RECORD(CallingContextEnter, stream_enter(stream, region_of_context(stream, id)), uint32_t id,
       uint32_t distance)
RECORD(CallingContextLeave, leave(stream, region_of_context(stream, id)), uint32_t id)

/* MPI and RMA */

static const struct group *remote_group(struct stream *stream, uint32_t index)
{
    const struct comm *comm = &stream->trace->comms.items[index];

    if (comm->other == NULL)
        return comm->group;
    if (stream->inter_comm != index) {
        stream->inter_comm = index;
        stream->remote = comm->group->is_self ? comm->other : comm->group;
        for (uint32_t i = 0; i < comm->group->size; i++)
            if (comm->group->members[i] == stream->all.at.location->rank)
                stream->remote = comm->other;
    }
    return stream->remote;
}

static uint32_t world_rank(struct stream *stream, uint32_t comm, uint32_t peer)
{
    const struct group *group = remote_group(stream, comm);
    uint32_t rank = NONE;

    if (peer == OTF2_COLLECTIVE_ROOT_SELF || (group->is_self && peer == 0))
        rank = stream->all.at.location->rank;
    else if (group->has_world_peers)
        rank = peer;
    else if (peer < group->size)
        rank = group->members[peer];
    return rank < stream->trace->rank_count ? rank : NONE;
}

uint32_t cursor_world_rank(const struct cursor *at, uint32_t comm, uint32_t peer)
{
    return world_rank(((const struct listener_group *)at)->stream, comm, peer);
}

static bool with_peer(struct stream *stream, enum event_family family, struct event event)
{
    if (event.mpi.comm == NONE ||
        stream->trace->comms.items[event.mpi.comm].paradigm != OTF2_PARADIGM_MPI)
        return true;
    event.mpi.peer = world_rank(stream, event.mpi.comm, event.mpi.peer);
    return emit(stream, family, event);
}

static bool message(struct stream *stream, enum event_kind kind, uint32_t peer, uint32_t comm,
                    uint32_t tag, uint64_t bytes, uint64_t request)
{
    /* Only a root is the rank itself by that number. As a peer it is Open MPI's MPI_PROC_NULL. */
    peer = peer != OTF2_COLLECTIVE_ROOT_SELF ? peer : NONE;
    return with_peer(stream, EVENTS_MPI,
                     (struct event){kind, .mpi = {peer, resolve(stream, ID_COMM, comm), tag, 0,
                                                  bytes, 0, request}});
}

static bool request(struct stream *stream, enum event_kind kind, uint64_t id)
{
    return emit(stream, EVENTS_MPI, (struct event){kind, .mpi = {NONE, NONE, .request = id}});
}

static bool collective(struct stream *stream, enum event_kind kind, OTF2_CollectiveOp op,
                       uint32_t comm, uint32_t root, uint64_t sent, uint64_t received, uint64_t id)
{
    return with_peer(stream, EVENTS_MPI,
                     (struct event){kind, .mpi = {root, resolve(stream, ID_COMM, comm), 0, op, sent,
                                                  received, id}});
}

static bool rma(struct stream *stream, enum event_kind kind, OTF2_CollectiveOp op, uint32_t window,
                uint32_t peer, uint64_t sent, uint64_t received, uint64_t id)
{
    uint32_t index = resolve(stream, ID_WINDOW, window);
    uint32_t comm = index != NONE ? stream->trace->windows.items[index] : NONE;

    return with_peer(stream, EVENTS_RMA,
                     (struct event){kind, .mpi = {peer, comm, 0, op, sent, received, id}});
}

enum late_attribute {
    LATE_KIND,
    LATE_COMM,
    LATE_PEER,
    LATE_TAG,
    LATE_REQUEST,
    LATE_RECEIVED
};

static uint64_t late_attribute(struct stream *stream, enum late_attribute which, uint64_t absent)
{
    static const char *const NAMES[COUNT_OF(stream->late_attributes)] = {
        ATTRIBUTE_UNRECORDED_KIND, ATTRIBUTE_UNRECORDED_COMM,    ATTRIBUTE_UNRECORDED_PEER,
        ATTRIBUTE_UNRECORDED_TAG,  ATTRIBUTE_UNRECORDED_REQUEST, ATTRIBUTE_UNRECORDED_RECEIVED};

    for (size_t i = 0; !stream->has_late_attributes && i < COUNT_OF(NAMES); i++)
        stream->late_attributes[i] = trace_find_attribute(stream->trace, NAMES[i]);
    stream->has_late_attributes = true;
    cursor_attribute(&stream->all.at, stream->late_attributes[which], &absent);
    return absent;
}

static bool late_operation(struct stream *stream, struct event event, bool is_collective)
{
    uint64_t comm = late_attribute(stream, LATE_COMM, NONE);
    uint32_t tag = late_attribute(stream, LATE_TAG, 0);

    event.mpi.comm = comm < stream->trace->comms.count ? comm : NONE;
    event.mpi.peer = late_attribute(stream, LATE_PEER, NONE);
    event.mpi.request = late_attribute(stream, LATE_REQUEST, 0);
    if (is_collective) {
        event.mpi.op = tag;
        event.mpi.received = late_attribute(stream, LATE_RECEIVED, 0);
    } else {
        event.mpi.tag = tag;
    }
    if (event.mpi.comm == NONE)
        stream_damaged(stream, "refers to things that are not defined");
    return with_peer(stream, EVENTS_MPI, event);
}

/* After a gap, a parameter stands for each record that viewers would pair by its order. */
static bool parameter(struct stream *stream, uint64_t value)
{
    static const enum event_kind KINDS[] = {EVENT_SEND,
                                            EVENT_RECV,
                                            EVENT_ISEND,
                                            EVENT_ISEND_COMPLETE,
                                            EVENT_IRECV_REQUEST,
                                            EVENT_IRECV,
                                            EVENT_REQUEST_CANCELLED,
                                            EVENT_COLLECTIVE_END,
                                            EVENT_COLLECTIVE_REQUEST,
                                            EVENT_COLLECTIVE_COMPLETE};
    uint64_t index = late_attribute(stream, LATE_KIND, 0) - LATE_SEND;
    struct event event = {index < COUNT_OF(KINDS) ? KINDS[index] : EVENT_PARAMETER,
                          .mpi = {NONE, NONE, .bytes = value}};

    switch (event.kind) {
    case EVENT_PARAMETER:
        return emit(stream, EVENTS_MPI, event);
    case EVENT_SEND:
    case EVENT_RECV:
    case EVENT_ISEND:
    case EVENT_IRECV:
        return late_operation(stream, event, false);
    case EVENT_COLLECTIVE_END:
    case EVENT_COLLECTIVE_COMPLETE:
        return late_operation(stream, event, true);
    default:
        return request(stream, event.kind, value);
    }
}

#define MESSAGE uint32_t peer, uint32_t comm, uint32_t tag, uint64_t bytes
#define COLLECTIVE OTF2_CollectiveOp op, uint32_t comm, uint32_t root, uint64_t sent, uint64_t got

RECORD(MpiSend, message(stream, EVENT_SEND, peer, comm, tag, bytes, 0), MESSAGE)
RECORD(MpiRecv, message(stream, EVENT_RECV, peer, comm, tag, bytes, 0), MESSAGE)
RECORD(MpiIsend, message(stream, EVENT_ISEND, peer, comm, tag, bytes, id), MESSAGE, uint64_t id)
RECORD(MpiIrecv, message(stream, EVENT_IRECV, peer, comm, tag, bytes, id), MESSAGE, uint64_t id)
RECORD(MpiIsendComplete, request(stream, EVENT_ISEND_COMPLETE, id), uint64_t id)
RECORD(MpiIrecvRequest, request(stream, EVENT_IRECV_REQUEST, id), uint64_t id)
RECORD(MpiRequestTest, request(stream, EVENT_REQUEST_TEST, id), uint64_t id)
RECORD(MpiRequestCancelled, request(stream, EVENT_REQUEST_CANCELLED, id), uint64_t id)
RECORD(MpiCollectiveBegin, request(stream, EVENT_COLLECTIVE_BEGIN, 0))
RECORD(MpiCollectiveEnd, collective(stream, EVENT_COLLECTIVE_END, op, comm, root, sent, got, 0),
       COLLECTIVE)
RECORD(NonBlockingCollectiveRequest, request(stream, EVENT_COLLECTIVE_REQUEST, id), uint64_t id)
RECORD(NonBlockingCollectiveComplete,
       collective(stream, EVENT_COLLECTIVE_COMPLETE, op, comm, root, sent, got, id), COLLECTIVE,
       uint64_t id)
RECORD(ParameterUnsignedInt, parameter(stream, value), OTF2_ParameterRef id, uint64_t value)
RECORD(RmaPut, rma(stream, EVENT_RMA_PUT, 0, window, peer, bytes, 0, id), uint32_t window,
       uint32_t peer, uint64_t bytes, uint64_t id)
RECORD(RmaGet, rma(stream, EVENT_RMA_GET, 0, window, peer, 0, bytes, id), uint32_t window,
       uint32_t peer, uint64_t bytes, uint64_t id)
RECORD(RmaAtomic, rma(stream, EVENT_RMA_ATOMIC, 0, window, peer, sent, got, id), uint32_t window,
       uint32_t peer, OTF2_RmaAtomicType type, uint64_t sent, uint64_t got, uint64_t id)
RECORD(RmaCollectiveEnd, rma(stream, EVENT_RMA_COLLECTIVE_END, op, window, root, sent, got, 0),
       OTF2_CollectiveOp op, OTF2_RmaSyncLevel level, uint32_t window, uint32_t root, uint64_t sent,
       uint64_t got)

static void listen_for_mpi(OTF2_EvtReaderCallbacks *callbacks)
{
    LISTEN(MpiSend), LISTEN(MpiRecv), LISTEN(MpiIsend), LISTEN(MpiIrecv);
    LISTEN(MpiIsendComplete), LISTEN(MpiIrecvRequest);
    LISTEN(MpiRequestTest), LISTEN(MpiRequestCancelled);
    LISTEN(MpiCollectiveBegin), LISTEN(MpiCollectiveEnd);
    LISTEN(NonBlockingCollectiveRequest), LISTEN(NonBlockingCollectiveComplete);
    LISTEN(RmaPut), LISTEN(RmaGet), LISTEN(RmaAtomic), LISTEN(RmaCollectiveEnd);
    LISTEN(ParameterUnsignedInt);
}

/* The epochs of one-sided communication */

const struct group *trace_group(const struct trace *trace, uint32_t index)
{
    return &trace->reader->groups.items[index].group;
}

static bool epoch(struct stream *stream, struct event event)
{
    const struct trace *trace = stream->trace;
    uint32_t window = event.epoch.window = resolve(stream, ID_WINDOW, event.epoch.window);
    uint32_t comm = window != NONE ? trace->windows.items[window] : NONE;

    if (comm == NONE || trace->comms.items[comm].paradigm != OTF2_PARADIGM_MPI)
        return true;
    if (event.kind != EVENT_RMA_GROUP_SYNC)
        event.epoch.target = world_rank(stream, comm, event.epoch.target);
    else if ((event.epoch.group = resolve(stream, ID_GROUP, event.epoch.group)) == NONE)
        return true;
    return emit(stream, EVENTS_EPOCHS, event);
}

static bool lock(struct stream *stream, enum event_kind kind, uint32_t window, uint32_t target,
                 bool is_exclusive)
{
    return epoch(stream, (struct event){kind, .epoch = {window, NONE, target, is_exclusive}});
}

#define WINDOW_LOCK uint32_t window, uint32_t target, uint64_t id

RECORD(RmaGroupSync, epoch(stream, (struct event){EVENT_RMA_GROUP_SYNC, .epoch = {window, group}}),
       OTF2_RmaSyncLevel level, uint32_t window, uint32_t group)
RECORD(RmaRequestLock,
       lock(stream, EVENT_RMA_REQUEST_LOCK, window, target, type == OTF2_LOCK_EXCLUSIVE),
       WINDOW_LOCK, OTF2_LockType type)
RECORD(RmaAcquireLock,
       lock(stream, EVENT_RMA_REQUEST_LOCK, window, target, type == OTF2_LOCK_EXCLUSIVE),
       WINDOW_LOCK, OTF2_LockType type)
RECORD(RmaReleaseLock, lock(stream, EVENT_RMA_RELEASE_LOCK, window, target, false), WINDOW_LOCK)

/* Threads and tasks */

static bool of_paradigm(struct stream *stream, enum event_kind kind, OTF2_Paradigm paradigm,
                        uint32_t id, uint64_t number)
{
    return emit(stream, EVENTS_THREADS,
                (struct event){kind, .thread = {paradigm, NONE, id, number}});
}

static bool of_team(struct stream *stream, enum event_kind kind, uint32_t team, uint32_t id,
                    uint64_t number)
{
    uint32_t comm = resolve(stream, ID_COMM, team);
    struct task_id task = {team, id, number};

    if (kind == EVENT_TASK_SWITCH)
        suspend_task(stream);
    else if (kind == EVENT_TASK_COMPLETE)
        complete_task(stream, task);
    else if (kind == EVENT_TEAM_BEGIN)
        begin_team(stream);
    else if (kind == EVENT_TEAM_END)
        end_team(stream);
    if (comm != NONE)
        emit(stream, EVENTS_THREADS,
             (struct event){
                 kind, .thread = {stream->trace->comms.items[comm].paradigm, comm, id, number}});
    if (kind == EVENT_TASK_SWITCH)
        resume_task(stream, task);
    return true;
}

#define LOCK OTF2_Paradigm paradigm, uint32_t lock, uint32_t order
#define TASK uint32_t team, uint32_t creator, uint32_t generation
#define THREAD uint32_t team, uint64_t number

RECORD(ThreadFork, of_paradigm(stream, EVENT_FORK, paradigm, 0, threads), OTF2_Paradigm paradigm,
       uint32_t threads)
RECORD(ThreadJoin, of_paradigm(stream, EVENT_JOIN, paradigm, 0, 0), OTF2_Paradigm paradigm)
RECORD(ThreadAcquireLock, of_paradigm(stream, EVENT_ACQUIRE_LOCK, paradigm, lock, order), LOCK)
RECORD(ThreadReleaseLock, of_paradigm(stream, EVENT_RELEASE_LOCK, paradigm, lock, order), LOCK)
RECORD(ThreadTeamBegin, of_team(stream, EVENT_TEAM_BEGIN, team, 0, 0), uint32_t team)
RECORD(ThreadTeamEnd, of_team(stream, EVENT_TEAM_END, team, 0, 0), uint32_t team)
RECORD(ThreadTaskCreate, of_team(stream, EVENT_TASK_CREATE, team, creator, generation), TASK)
RECORD(ThreadTaskSwitch, of_team(stream, EVENT_TASK_SWITCH, team, creator, generation), TASK)
RECORD(ThreadTaskComplete, of_team(stream, EVENT_TASK_COMPLETE, team, creator, generation), TASK)
RECORD(ThreadCreate, of_team(stream, EVENT_THREAD_CREATE, team, 0, number), THREAD)
RECORD(ThreadBegin, of_team(stream, EVENT_THREAD_BEGIN, team, 0, number), THREAD)
RECORD(ThreadWait, of_team(stream, EVENT_THREAD_WAIT, team, 0, number), THREAD)
RECORD(ThreadEnd, of_team(stream, EVENT_THREAD_END, team, 0, number), THREAD)

/* I/O */

static bool io(struct stream *stream, struct event event)
{
    event.io.handle = resolve(stream, ID_HANDLE, event.io.handle);
    event.io.old_handle = event.kind == EVENT_IO_DUPLICATE
                              ? resolve(stream, ID_HANDLE, event.io.old_handle)
                              : event.io.handle;
    return event.io.handle == NONE || event.io.old_handle == NONE || emit(stream, EVENTS_IO, event);
}

#define IO(kind, ...) io(stream, (struct event){kind, .io = {.handle = handle, __VA_ARGS__}})

RECORD(IoCreateHandle, IO(EVENT_IO_CREATE), uint32_t handle, OTF2_IoAccessMode mode,
       OTF2_IoCreationFlag creation, OTF2_IoStatusFlag status)
RECORD(IoDestroyHandle, IO(EVENT_IO_DESTROY), uint32_t handle)
RECORD(IoDuplicateHandle, IO(EVENT_IO_DUPLICATE, .old_handle = old), uint32_t old, uint32_t handle,
       OTF2_IoStatusFlag status)
RECORD(IoSeek, IO(EVENT_IO_SEEK, .bytes = offset), uint32_t handle, int64_t asked,
       OTF2_IoSeekOption whence, uint64_t offset)
RECORD(IoOperationBegin, IO(EVENT_IO_BEGIN, .mode = mode, .flags = flags, .bytes = bytes, .id = id),
       uint32_t handle, OTF2_IoOperationMode mode, OTF2_IoOperationFlag flags, uint64_t bytes,
       uint64_t id)
RECORD(IoOperationIssued, IO(EVENT_IO_ISSUED, .id = id), uint32_t handle, uint64_t id)
RECORD(IoOperationComplete, IO(EVENT_IO_COMPLETE, .bytes = bytes, .id = id), uint32_t handle,
       uint64_t bytes, uint64_t id)
RECORD(IoOperationCancelled, IO(EVENT_IO_CANCELLED, .id = id), uint32_t handle, uint64_t id)

/* Measurements and the program's life */

static bool metrics(struct stream *stream, uint32_t id, uint8_t count, const OTF2_Type *types,
                    const OTF2_MetricValue *raw)
{
    const struct trace *trace = stream->trace;
    uint32_t index = resolve(stream, ID_METRIC_CLASS, id);
    double values[UINT8_MAX];

    if (index == NONE || trace->reader->metric_classes.items[index].count != count)
        return true;

    const uint32_t *members = trace->reader->metric_classes.items[index].members;

    for (unsigned i = 0; i < count; i++)
        values[i] = trace->metrics.items[members[i]].scale *
                    (types[i] == OTF2_TYPE_DOUBLE  ? raw[i].floating_point
                     : types[i] == OTF2_TYPE_INT64 ? (double)raw[i].signed_int
                                                   : (double)raw[i].unsigned_int);
    return emit(stream, EVENTS_METRICS,
                (struct event){EVENT_METRIC, .metric = {count, members, values}});
}

static bool sample(struct stream *stream, uint32_t context, uint32_t sampler)
{
    struct event event = {EVENT_SAMPLE, .sample = {resolve(stream, ID_CONTEXT, context),
                                                   resolve(stream, ID_SAMPLER, sampler), 1}};

    cursor_attribute(&stream->all.at, stream->trace->reader->periods_attribute,
                     &event.sample.count);
    return event.sample.context == NONE || event.sample.sampler == NONE ||
           emit(stream, EVENTS_SAMPLES, event);
}

static bool program(struct stream *stream, enum event_kind kind, uint32_t name)
{
    return emit(stream, EVENTS_PROGRAM,
                (struct event){kind, .program = string_of(stream->trace, name)});
}

/* A pause that outlasts a gap begins again after it. */
static bool measurement(struct stream *stream, bool is_off)
{
    uint64_t unused;
    bool is_gap =
        cursor_attribute(&stream->all.at, stream->trace->reader->summed_attribute, &unused);

    if (!is_gap || stream->is_paused) {
        stream_pause(stream, is_off && !is_gap);
        program(stream, stream->is_paused ? EVENT_PAUSE : EVENT_RESUME, NONE);
    }
    return !is_gap || program(stream, is_off ? EVENT_GAP_BEGIN : EVENT_GAP_END, NONE);
}

RECORD(Metric, metrics(stream, id, count, types, values), uint32_t id, uint8_t count,
       const OTF2_Type *types, const OTF2_MetricValue *values)
RECORD(CallingContextSample, sample(stream, context, sampler), uint32_t context, uint32_t distance,
       uint32_t sampler)
RECORD(ProgramBegin, program(stream, EVENT_PROGRAM_BEGIN, name), uint32_t name, uint32_t count,
       const OTF2_StringRef *arguments)
RECORD(ProgramEnd, program(stream, EVENT_PROGRAM_END, NONE), int64_t status)
RECORD(MeasurementOnOff, measurement(stream, mode == OTF2_MEASUREMENT_OFF),
       OTF2_MeasurementMode mode)

OTF2_EvtReaderCallbacks *new_event_callbacks(unsigned families)
{
    OTF2_EvtReaderCallbacks *callbacks = OTF2_EvtReaderCallbacks_New();

    LISTEN(Enter), LISTEN(Leave), LISTEN(CallingContextEnter), LISTEN(CallingContextLeave);
    LISTEN(ThreadTeamBegin), LISTEN(ThreadTeamEnd);
    LISTEN(ThreadTaskSwitch), LISTEN(ThreadTaskComplete);
    LISTEN(ProgramBegin), LISTEN(ProgramEnd), LISTEN(MeasurementOnOff);
    if (families & (EVENTS_MPI | EVENTS_RMA))
        listen_for_mpi(callbacks);
    if (families & EVENTS_EPOCHS) {
        LISTEN(RmaGroupSync), LISTEN(RmaRequestLock);
        LISTEN(RmaAcquireLock), LISTEN(RmaReleaseLock);
    }
    if (families & EVENTS_THREADS) {
        LISTEN(ThreadFork), LISTEN(ThreadJoin), LISTEN(ThreadTaskCreate);
        LISTEN(ThreadAcquireLock), LISTEN(ThreadReleaseLock);
        LISTEN(ThreadCreate), LISTEN(ThreadBegin), LISTEN(ThreadWait), LISTEN(ThreadEnd);
    }
    if (families & EVENTS_IO) {
        LISTEN(IoCreateHandle), LISTEN(IoDestroyHandle), LISTEN(IoDuplicateHandle), LISTEN(IoSeek);
        LISTEN(IoOperationBegin), LISTEN(IoOperationIssued);
        LISTEN(IoOperationComplete), LISTEN(IoOperationCancelled);
    }
    if (families & EVENTS_METRICS)
        LISTEN(Metric);
    if (families & EVENTS_SAMPLES)
        LISTEN(CallingContextSample);
    return callbacks;
}
