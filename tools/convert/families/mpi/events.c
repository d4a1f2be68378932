#include "tools/convert/families/mpi/events.h"

#include "tools/convert/families/mpi/final_state.h"
#include "tools/convert/families/mpi/groups.h"
#include "tools/convert/families/mpi/late.h"
#include "tools/convert/families/mpi/mark_sampler.h"
#include "tools/convert/families/mpi/rma.h"
#include "tools/convert/families/mpi/unrecorded.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(SPOOL_ALLREDUCE == (int)OTF2_COLLECTIVE_OP_ALLREDUCE &&
                   SPOOL_DESTROY == (int)OTF2_COLLECTIVE_OP_DESTROY_HANDLE &&
                   SPOOL_MPI_NONE == OTF2_COLLECTIVE_ROOT_NONE &&
                   SPOOL_MPI_ROOT_SELF == OTF2_COLLECTIVE_ROOT_SELF &&
                   SPOOL_MPI_ROOT_THIS_GROUP == OTF2_COLLECTIVE_ROOT_THIS_GROUP,
               "operations and roots are written as they are");

/* An identity is a hash that is the same in all processes that share a group, communicator or
 * window. This array has one for each of the process's ids, or 0 if the id has no valid definition.
 * Events that use such an id are dropped. */
typedef ARRAY(uint64_t) identity_array;

struct mpi_converter {
    uint32_t world_size;
    size_t id_limit;
    identity_array groups, comms, windows;
    struct map refusals;  /* for a communicator and a sequence number, how many BEGINs are void */
    uint64_t last_wanted; /* the request of this thread's latest RECEIVE_WANTED */
    struct mark_sampler marks;
    struct unrecorded_writer unrecorded;
    struct late_writer late;
    struct rma_writer rma;
    struct final_state *final; /* NULL if the process has ended properly */
    uint64_t state_time; /* of the thread's latest state, which has the collective that is open */
};

/* What a blocking collective keeps in its scope's data until it ends. */
struct begun_collective {
    struct spool_collective collective;
    uint64_t time; /* 0 if it began in a gap */
};

static uint64_t identity_of(const identity_array *known, uint32_t id)
{
    return id < known->capacity ? known->items[id] : 0;
}

static void set_identity(const struct mpi_converter *converter, identity_array *known, uint32_t id,
                         uint64_t identity)
{
    if (id < converter->id_limit) {
        ARRAY_RESERVE(*known, (size_t)id + 1);
        known->items[id] = identity | 1;
    }
}

static void add_refusal(struct mpi_converter *converter, const struct spool_collective *refused)
{
    uint64_t key = map_key(refused->comm, refused->sequence);
    uint32_t count = map_get(&converter->refusals, key);

    map_set(&converter->refusals, key, count != MAP_ABSENT ? count + 1 : 1);
}

/* A refused collective gives its number to the next one, so the first with that number are void. */
static bool take_refusal(struct mpi_converter *converter, const struct spool_collective *begun)
{
    uint64_t key = map_key(begun->comm, begun->sequence);
    uint32_t count = map_take(&converter->refusals, key);

    if (count != MAP_ABSENT && count > 1)
        map_set(&converter->refusals, key, count - 1);
    return count != MAP_ABSENT;
}

static void read_definition(struct mpi_converter *converter, const struct record *record)
{
    const struct spool_group *group;
    const struct spool_comm *comm = RECORD_AS(record, struct spool_comm);
    const struct spool_window *window = RECORD_AS(record, struct spool_window);

    if (record->kind == SPOOL_MPI_GROUP) {
        if ((group = group_checked(record, converter->world_size)) != NULL)
            set_identity(converter, &converter->groups, group->id, group->identity);
    } else if (record->kind == SPOOL_MPI_COMM && comm != NULL) {
        if (identity_of(&converter->groups, comm->group) &&
            (comm->remote_group == SPOOL_MPI_NONE ||
             identity_of(&converter->groups, comm->remote_group)))
            set_identity(converter, &converter->comms, comm->id, comm->identity);
    } else if (record->kind == SPOOL_MPI_WINDOW && window != NULL) {
        if (identity_of(&converter->comms, window->comm))
            set_identity(converter, &converter->windows, window->id, window->identity);
    } else if (record->kind == SPOOL_MPI_REFUSED &&
               record->size >= sizeof(struct spool_collective)) {
        add_refusal(converter, record->data);
    } else if (record->kind == SPOOL_MPI_COUNTS_UNRECORDED) {
        converter->marks.knows_all_sends = true;
    }
}

void *mpi_convert_begin(struct conversion *conversion)
{
    struct mpi_converter *converter = xcalloc(1, sizeof *converter);
    struct record record;

    converter->world_size = conversion->header.world_size;
    converter->id_limit = conversion->digest.words.count; /* each id takes a definition */
    converter->late.unrecorded = &converter->unrecorded;
    converter->late.marks = &converter->marks;
    converter->final = final_state_new(&conversion->header);
    mark_sampler_begin(&converter->marks, &conversion->header);
    for (size_t cursor = 0; records_next(&conversion->digest, &cursor, &record);)
        read_definition(converter, &record);
    return converter;
}

static void write_message(struct mpi_converter *converter, struct timeline *timeline,
                          const struct record *record, bool is_send, bool is_blocking)
{
    struct spool_posted_message posted;
    const struct spool_message *message = &posted.message;

    if (!spool_read_message(record->kind, record->data, record->size, is_blocking, &posted))
        return;
    uint64_t comm = identity_of(&converter->comms, message->comm);
    if (comm == 0 || message->peer >= converter->world_size)
        return;
    if (!is_blocking && !is_send)
        unrecorded_close_request(&converter->unrecorded, posted.request);

    bool is_freed = record->kind == SPOOL_MPI_FREED_RECEIVE_DONE;

    if (late_applies(&converter->late, timeline))
        late_write_message(&converter->late, timeline, comm,
                           is_blocking ? is_send ? LATE_SEND : LATE_RECV
                           : is_send   ? LATE_ISEND
                                       : LATE_IRECV,
                           &posted, is_freed);
    else if (is_blocking)
        (is_send ? OTF2_EvtWriter_MpiSend
                 : OTF2_EvtWriter_MpiRecv)(timeline->writer, NULL, timeline->time, message->peer,
                                           message->comm, message->tag, message->bytes);
    else
        (is_send ? OTF2_EvtWriter_MpiIsend : OTF2_EvtWriter_MpiIrecv)(
            timeline->writer, is_freed ? unrecorded_freed(&converter->unrecorded, timeline) : NULL,
            timeline->time, message->peer, message->comm, message->tag, message->bytes,
            posted.request);
    mark_sampler_message(&converter->marks, timeline, comm, message,
                         is_send ? MARK_DEPARTURE : MARK_ARRIVAL);
}

static void write_request(struct mpi_converter *converter, struct timeline *timeline,
                          enum late_kind kind, const uint64_t *request)
{
    __typeof__(OTF2_EvtWriter_MpiIsendComplete) *write =
        kind == LATE_ISEND_COMPLETE      ? OTF2_EvtWriter_MpiIsendComplete
        : kind == LATE_IRECV_REQUEST     ? OTF2_EvtWriter_MpiIrecvRequest
        : kind == LATE_REQUEST_CANCELLED ? OTF2_EvtWriter_MpiRequestCancelled
                                         : OTF2_EvtWriter_NonBlockingCollectiveRequest;

    if (request != NULL && late_applies(&converter->late, timeline))
        late_write_request(&converter->late, timeline, kind, *request);
    else if (request != NULL)
        write(timeline->writer, NULL, timeline->time, *request);
}

static bool is_valid_channel(const struct mpi_converter *converter, uint32_t comm, uint32_t peer)
{
    return identity_of(&converter->comms, comm) &&
           (peer < converter->world_size || peer == SPOOL_MPI_NONE);
}

static void write_wanted(struct mpi_converter *converter, struct timeline *timeline,
                         const struct record *record)
{
    struct spool_posted_message wanted;

    if (!spool_read_wanted(record->kind, record->data, record->size, &converter->last_wanted,
                           &wanted))
        return;
    write_request(converter, timeline, LATE_IRECV_REQUEST, &wanted.request);
    if (is_valid_channel(converter, wanted.message.comm, wanted.message.peer))
        unrecorded_open_receive(&converter->unrecorded, &wanted);
}

static void write_cancelled(struct mpi_converter *converter, struct timeline *timeline,
                            const struct record *record)
{
    const uint64_t *request = RECORD_AS(record, uint64_t);

    if (request != NULL)
        unrecorded_close_request(&converter->unrecorded, *request);
    write_request(converter, timeline, LATE_REQUEST_CANCELLED, request);
}

static void write_unrecorded(struct mpi_converter *converter, struct timeline *timeline,
                             const struct spool_unrecorded *record)
{
    if (record == NULL || record->kind >= SPOOL_UNRECORDED_KINDS ||
        ((record->count > 0 || record->kind == SPOOL_OPEN_RECEIVE) &&
         !is_valid_channel(converter, record->comm, record->peer)))
        return;

    uint64_t comm = identity_of(&converter->comms, record->comm);

    late_prepare_unrecorded(&converter->late, timeline, comm, record);
    unrecorded_write(&converter->unrecorded, timeline, record);
    if (record->kind == SPOOL_ENDED_REQUEST)
        unrecorded_close_request(&converter->unrecorded, record->request);
    mark_sampler_unrecorded(&converter->marks, timeline, comm, record);
}

static bool is_valid_collective(const struct mpi_converter *converter,
                                const struct spool_collective *collective)
{
    return identity_of(&converter->comms, collective->comm) &&
           collective->operation < SPOOL_OPERATIONS &&
           (collective->root < converter->world_size ||
            collective->root >= SPOOL_MPI_ROOT_THIS_GROUP);
}

static struct begun_collective begun_in(const struct open_scope *scope)
{
    struct begun_collective begun;

    memcpy(&begun, scope->data, sizeof begun);
    return begun;
}

static void write_end(struct timeline *timeline, struct spool_collective collective,
                      struct spool_volume volume)
{
    OTF2_EvtWriter_MpiCollectiveEnd(timeline->writer, NULL, timeline->time, collective.operation,
                                    collective.comm, collective.root, volume.sent, volume.received);
}

static void close_collective(struct timeline *timeline, const struct open_scope *scope)
{
    write_end(timeline, begun_in(scope).collective, (struct spool_volume){0, 0});
}

/* A late collective has one record, at its end. One that does not end leaves none. */
static void close_late_collective(struct timeline *timeline, const struct open_scope *scope)
{
    (void)timeline;
    (void)scope;
}

static void begin_collective(struct mpi_converter *converter, struct timeline *timeline,
                             const struct spool_collective *collective)
{
    bool is_late = late_applies(&converter->late, timeline);
    struct open_scope scope = {.close = is_late ? close_late_collective : close_collective};
    uint64_t time = timeline->time != converter->state_time ? timeline->time : 0;

    _Static_assert(sizeof(struct begun_collective) <= sizeof scope.data, "it fits a scope");
    if (collective == NULL || !is_valid_collective(converter, collective) ||
        (!is_late && take_refusal(converter, collective)))
        return;
    memcpy(scope.data, &(struct begun_collective){*collective, time},
           sizeof(struct begun_collective));
    if (!is_late)
        OTF2_EvtWriter_MpiCollectiveBegin(timeline->writer, NULL, timeline->time);
    timeline_open(timeline, scope);
}

static void end_collective(struct mpi_converter *converter, struct timeline *timeline,
                           const struct spool_volume *volume)
{
    bool is_late = late_applies(&converter->late, timeline);
    struct open_scope scope;

    if (volume == NULL ||
        !timeline_take(timeline, is_late ? close_late_collective : close_collective, &scope))
        return;

    struct begun_collective begun = begun_in(&scope);

    if (is_late)
        late_write_collective(&converter->late, timeline, LATE_COLLECTIVE_END,
                              &(struct spool_posted_collective){begun.collective, *volume, 0});
    else
        write_end(timeline, begun.collective, *volume);
    mark_sampler_collective(&converter->marks, timeline,
                            identity_of(&converter->comms, begun.collective.comm),
                            &begun.collective, *volume, begun.time);
}

static void complete_collective(struct mpi_converter *converter, struct timeline *timeline,
                                const struct spool_posted_collective *done)
{
    if (done == NULL || !is_valid_collective(converter, &done->collective))
        return;
    if (late_applies(&converter->late, timeline))
        late_write_collective(&converter->late, timeline, LATE_COLLECTIVE_COMPLETE, done);
    else
        OTF2_EvtWriter_NonBlockingCollectiveComplete(
            timeline->writer, NULL, timeline->time, done->collective.operation,
            done->collective.comm, done->collective.root, done->volume.sent, done->volume.received,
            done->request);
}

static void read_state(struct mpi_converter *converter, struct timeline *timeline,
                       const struct record *record)
{
    const struct spool_lane_count *count = RECORD_AS(record, struct spool_lane_count);
    const struct spool_pending *pending = RECORD_AS(record, struct spool_pending);
    const struct spool_mpi_state *state = RECORD_AS(record, struct spool_mpi_state);

    if (record->kind == SPOOL_MPI_CHANNEL && count != NULL &&
        count->lane.peer < converter->world_size &&
        identity_of(&converter->comms, count->lane.comm)) {
        late_read_lane(&converter->late, timeline, identity_of(&converter->comms, count->lane.comm),
                       count);
    } else if (record->kind == SPOOL_MPI_PENDING && pending != NULL) {
        const struct spool_message *wanted = &pending->posted.message;

        if (wanted->comm == SPOOL_MPI_NONE ||
            is_valid_channel(converter, wanted->comm, wanted->peer))
            late_read_pending(&converter->late, pending);
    } else if (record->kind == SPOOL_MPI_STATE && state != NULL) {
        converter->last_wanted = state->last_wanted;
        converter->state_time = timeline->time;
        late_read_state(&converter->late, timeline, state);
    }
}

static bool has_valid_target(const struct mpi_converter *converter, enum spool_mpi_kind kind,
                             uint32_t target)
{
    if (kind == SPOOL_RMA_EPOCH_BEGIN || kind == SPOOL_RMA_EPOCH_END)
        return identity_of(&converter->groups, target);
    if (kind == SPOOL_RMA_COLLECTIVE_BEGIN || kind == SPOOL_RMA_COLLECTIVE_END)
        return target < SPOOL_OPERATIONS;
    return target < converter->world_size || target == SPOOL_MPI_NONE;
}

static void write_rma(struct mpi_converter *converter, struct timeline *timeline,
                      const struct record *record)
{
    if (record->size == 0)
        return;

    struct spool_rma rma = spool_read_rma(record->data, record->size);

    if (identity_of(&converter->windows, rma.window) &&
        has_valid_target(converter, record->kind, rma.target))
        rma_write(&converter->rma, timeline, record->kind, &rma);
}

void mpi_convert_record(void *state, struct timeline *timeline, const struct record *record)
{
    struct final_state *final = ((struct mpi_converter *)state)->final;

    if (final != NULL)
        final_state_see(final, timeline, record);
    switch (record->kind) {
    case SPOOL_MPI_SEND:
    case SPOOL_MPI_SHORT_SEND:
        write_message(state, timeline, record, true, true);
        break;
    case SPOOL_MPI_RECEIVE:
    case SPOOL_MPI_SHORT_RECEIVE:
        write_message(state, timeline, record, false, true);
        break;
    case SPOOL_MPI_SEND_POSTED:
    case SPOOL_MPI_SHORT_SEND_POSTED:
        write_message(state, timeline, record, true, false);
        break;
    case SPOOL_MPI_RECEIVE_DONE:
    case SPOOL_MPI_SHORT_RECEIVE_DONE:
    case SPOOL_MPI_FREED_RECEIVE_DONE:
        write_message(state, timeline, record, false, false);
        break;
    case SPOOL_MPI_SEND_DONE:
        write_request(state, timeline, LATE_ISEND_COMPLETE, RECORD_AS(record, uint64_t));
        break;
    case SPOOL_MPI_RECEIVE_POSTED:
        write_request(state, timeline, LATE_IRECV_REQUEST, RECORD_AS(record, uint64_t));
        break;
    case SPOOL_MPI_RECEIVE_WANTED:
    case SPOOL_MPI_SHORT_RECEIVE_WANTED:
        write_wanted(state, timeline, record);
        break;
    case SPOOL_MPI_CANCELLED:
        write_cancelled(state, timeline, record);
        break;
    case SPOOL_MPI_UNRECORDED:
        write_unrecorded(state, timeline, RECORD_AS(record, struct spool_unrecorded));
        break;
    case SPOOL_MPI_COLLECTIVE_POSTED:
        write_request(state, timeline, LATE_COLLECTIVE_REQUEST, RECORD_AS(record, uint64_t));
        break;
    case SPOOL_MPI_COLLECTIVE_BEGIN:
        begin_collective(state, timeline, RECORD_AS(record, struct spool_collective));
        break;
    case SPOOL_MPI_COLLECTIVE_END:
        end_collective(state, timeline, RECORD_AS(record, struct spool_volume));
        break;
    case SPOOL_MPI_COLLECTIVE_DONE:
        complete_collective(state, timeline, RECORD_AS(record, struct spool_posted_collective));
        break;
    case SPOOL_MPI_CHANNEL:
    case SPOOL_MPI_PENDING:
    case SPOOL_MPI_STATE:
        read_state(state, timeline, record);
        break;
    case SPOOL_MPI_STARTED_IN:
    case SPOOL_MPI_MEETING:
        break;
    default:
        write_rma(state, timeline, record);
    }
}

void mpi_convert_sums_end(void *state, struct sums *sums, uint32_t thread)
{
    (void)thread;
    late_see_sums(&((struct mpi_converter *)state)->late, sums);
}

static void end_stretch(struct mpi_converter *converter, struct timeline *timeline)
{
    unrecorded_write_open(&converter->unrecorded, timeline);
    late_forget_state(&converter->late);
    rma_forget(&converter->rma);
    converter->last_wanted = converter->state_time = 0;
}

void mpi_convert_gap(void *state, struct timeline *timeline)
{
    struct mpi_converter *converter = state;

    rma_end_stretch(&converter->rma, timeline);
    end_stretch(converter, timeline);
    if (converter->final != NULL)
        final_state_gap(converter->final);
}

void mpi_convert_thread_end(void *state, struct timeline *timeline)
{
    struct mpi_converter *converter = state;

    end_stretch(converter, timeline);
    if (converter->final != NULL)
        final_state_thread_end(converter->final, timeline);
}

void mpi_convert_end(void *state, struct conversion *conversion)
{
    struct mpi_converter *converter = state;

    if (converter->final != NULL)
        final_state_end(converter->final, conversion);
    mark_sampler_end(&converter->marks, conversion);
    unrecorded_end(&converter->unrecorded, conversion);
    map_free(&converter->refusals);
    free(converter->groups.items);
    free(converter->comms.items);
    free(converter->windows.items);
    free(converter);
}
