/* MPI's records: the bytes of calls, peers and sizes, and the time on each communicator. The state
 * has what each lane (channels.h) has had, from which the messages in a window get their places. */
#include "common/sums/mpi.h"

#include "common/base/compiler.h"
#include "common/base/sort.h"
#include "common/format/channels.h"
#include "common/sums/summer.h"

#include <string.h>

#define ANY_MESSAGE                                                                                \
    {                                                                                              \
        0, SPOOL_MPI_NONE, SPOOL_MPI_NONE, SPOOL_MPI_NONE, 0                                       \
    }

_Static_assert(sizeof(struct spool_pending) - 8 <= sizeof((struct slot){0}.value), "it fits");

/* The payload of SPOOL_MPI_STATE. */
struct whole_state {
    struct spool_mpi_state state;
    struct mpi_open_call call;
};

/* The helpers that take a struct are inlined, since loading a struct that was just stored by its
 * members is slow. */
ALWAYS_INLINE void add_to_lane(struct sums *sums, struct spool_lane_count more)
{
    struct slots *lanes = &sums->mpi.channels;
    uint64_t key = (uint64_t)more.lane.comm << 32 | more.lane.peer;
    uint32_t rest = more.lane.side * TAG_CLASSES + more.lane.tag_class;
    struct slot *slot = slots_get(lanes, key, rest);

    if (slot == NULL && lanes->used < SPOOL_MPI_MAX_CHANNELS && !sums->mpi.state.lacks_channels)
        slot = slots_put(lanes, key, rest);
    if (slot == NULL) {
        sums->mpi.state.lacks_channels = true;
        return;
    }
    slot->value[0] += more.count;
    slot->value[1] += more.tags;
    slot->value[2] = more.latest > slot->value[2] ? more.latest : slot->value[2];
}

static struct spool_lane_count lane_in(const struct slot *slot)
{
    return (struct spool_lane_count){{slot->key_rest / TAG_CLASSES, (uint32_t)(slot->key >> 32),
                                      (uint32_t)slot->key, slot->key_rest % TAG_CLASSES},
                                     slot->value[0],
                                     slot->value[1],
                                     slot->value[2]};
}

/* Messages without a request were posted after all that have one so far. */
ALWAYS_INLINE void count_messages(struct sums *sums, enum spool_unrecorded_kind side,
                                  const struct spool_posted_message *posted, uint64_t count)
{
    const struct spool_message *message = &posted->message;

    add_to_lane(sums, (struct spool_lane_count){
                          {side, message->comm, message->peer, message->tag % TAG_CLASSES},
                          count,
                          count * tag_hash(message->tag),
                          posted->request ?: sums->mpi.state.last_wanted});
}

static void count_collectives(struct sums *sums, uint32_t comm, uint32_t operation, uint64_t count)
{
    if (is_counted_operation(operation))
        add_to_lane(sums, (struct spool_lane_count){{SPOOL_UNRECORDED_COLLECTIVES, comm, 0, 0},
                                                    .count = count});
}

static void add_bytes(struct totals_values *values, uint64_t sent, uint64_t received)
{
    values->count++;
    values->bytes += sent;
    values->more += received;
}

static void add_flow(struct sums *sums, unsigned kind, uint32_t id, uint32_t peer, uint64_t bytes)
{
    struct totals_values *values = fact(sums, kind, totals_size_class(bytes), id, peer);

    add_bytes(values, bytes, 0);
    values_see(values, bytes);
    values->ticks += totals_size_square(bytes);
}

/* A call inside another, as in a callback, takes the outer one's place. */
ALWAYS_INLINE struct mpi_open_call *open_call(struct sums *sums)
{
    uint64_t depth = (uint64_t)(top_call(sums) - sums->stack.items);

    if (sums->mpi.call.depth != depth)
        sums->mpi.call = (struct mpi_open_call){.depth = depth};
    return &sums->mpi.call;
}

ALWAYS_INLINE void add_subject(struct sums *sums, struct totals_subject subject)
{
    struct mpi_open_call *call = open_call(sums);

    call->subject = call->has_subject ? totals_join_subjects(call->subject, subject) : subject;
    call->has_subject = true;
}

ALWAYS_INLINE struct totals_values *count_call(struct sums *sums, uint32_t parent,
                                               struct totals_subject subject, uint64_t ticks)
{
    struct totals_values *values =
        values_of(sums, rows_find(&sums->rows, parent, TOTALS_ON_COMM, subject.form, subject.comm,
                                  subject.start));

    values->count++;
    values->ticks += ticks;
    return values;
}

/* A pending receive or collective has no bytes. In their place it carries the ticks of the call
 * that posted it, plus 1. */
void mpi_end_call(struct sums *sums, const struct open_path *path, uint64_t own)
{
    struct mpi_open_call *call = &sums->mpi.call;
    struct slot *posted;

    call->depth = 0;
    if (call->has_subject) {
        struct totals_values *values = count_call(sums, path->row, call->subject, own);

        values->least = path->enter < values->least ? path->enter : values->least;
    } else if ((posted = slots_get(&sums->mpi.pending, call->posted, 0)) != NULL) {
        posted->value[0] = own + 1;
    }
}

/* A request that another thread ends may stay here, so the old ones are dropped. */
ALWAYS_INLINE void add_pending(struct sums *sums, const struct spool_pending *pending)
{
    struct slots *all = &sums->mpi.pending;
    uint64_t request = pending->posted.request, now = request & ~SPOOL_MPI_SEND_OF_EXCHANGE;

    if (all->used >= 2 * (size_t)SPOOL_MPI_OLD_REQUEST && now > SPOOL_MPI_OLD_REQUEST)
        slots_remove_below(all, now - SPOOL_MPI_OLD_REQUEST);

    struct slot *slot = slots_put(all, request, 0);

    sums->rows.has_failed |= slot == NULL;
    if (slot != NULL) {
        memcpy(slot->value, &pending->posted.message, sizeof pending->posted.message);
        slot->value[3] = (uint64_t)pending->kind << 32 | pending->region;
    }
}

ALWAYS_INLINE struct spool_pending pending_in(const struct slot *slot)
{
    struct spool_pending pending = {.posted.request = slot->key,
                                    .region = (uint32_t)slot->value[3],
                                    .kind = (uint32_t)(slot->value[3] >> 32)};

    memcpy(&pending.posted.message, slot->value, sizeof pending.posted.message);
    return pending;
}

/* A receive may end after its communicator was freed, and then needs the count. */
static void forget_lanes(struct sums *sums, uint64_t comm)
{
    EACH (slot, sums->mpi.pending.all)
        if (slot->is_used && pending_in(slot).posted.message.comm == comm)
            return;
    EACH (slot, sums->mpi.channels.all)
        while (slot->is_used && slot->key >> 32 == comm)
            slots_remove(&sums->mpi.channels, slot);
}

static uint32_t present_region(const struct sums *sums)
{
    return row_of(sums, top_call(sums))->totals.id;
}

ALWAYS_INLINE void start_request(struct sums *sums, uint16_t kind,
                                 struct spool_posted_message posted)
{
    add_pending(sums, &(struct spool_pending){posted, present_region(sums), kind});
}

ALWAYS_INLINE void post_request(struct sums *sums, uint16_t kind,
                                struct spool_posted_message posted)
{
    posted.message.bytes = 0;
    start_request(sums, kind, posted);
    open_call(sums)->posted = posted.request;
}

/* A request whose start is not known counts for the call that ends it. */
ALWAYS_INLINE struct spool_pending end_request(struct sums *sums, uint64_t request)
{
    struct slot *slot = slots_get(&sums->mpi.pending, request, 0);
    struct spool_pending start = sums->mpi.started_in;

    sums->mpi.started_in.kind = 0;
    if (slot != NULL) {
        start = pending_in(slot);
        slots_remove(&sums->mpi.pending, slot);
    } else if (start.kind == 0 || start.posted.request != request) {
        start = (struct spool_pending){.region = present_region(sums)};
    } else if (start.kind != SPOOL_MPI_SEND_POSTED) {
        start.posted.message.bytes = 0;
    }
    return start;
}

/* The open call, and the one that posted the request, have worked on `subject`. */
ALWAYS_INLINE void end_posted(struct sums *sums, const struct spool_pending *start,
                              struct totals_subject subject)
{
    add_subject(sums, subject);
    if (start->kind != SPOOL_MPI_SEND_POSTED && start->posted.message.bytes > 0 &&
        totals_knows_poster(start->posted.request, sums->mpi.state.last_wanted))
        count_call(sums, top_call(sums)->row, subject, start->posted.message.bytes - 1);
}

ALWAYS_INLINE void add_to_start(struct sums *sums, const struct spool_pending *start,
                                struct totals_subject subject, uint64_t sent, uint64_t received)
{
    add_bytes(fact(sums, TOTALS_REQUEST, subject.form, subject.comm, start->region), sent,
              received);
}

NEVER_INLINE void sum_message(struct sums *sums, const struct payload *record, bool is_send,
                              bool is_blocking)
{
    struct spool_posted_message posted;
    const struct spool_message *message = &posted.message;

    if (!spool_read_message(record->kind, record->data, record->size, is_blocking, &posted))
        return;

    struct totals_subject subject = {.comm = message->comm};

    count_messages(sums, is_send ? SPOOL_UNRECORDED_SENDS : SPOOL_UNRECORDED_RECEIVES, &posted, 1);
    if (is_send || is_blocking)
        add_subject(sums, subject);
    if (is_send) {
        add_flow(sums, TOTALS_SENT, message->comm, message->peer, message->bytes);
        if (!is_blocking)
            start_request(sums, SPOOL_MPI_SEND_POSTED, posted);
    } else if (is_blocking) {
        add_bytes(fact(sums, TOTALS_RECEIVED, 0, message->comm, 0), message->bytes, 0);
    } else {
        struct spool_pending start = end_request(sums, posted.request);

        add_to_start(sums, &start, subject, 0, message->bytes);
        end_posted(sums, &start, subject);
    }
}

NEVER_INLINE void sum_wanted(struct sums *sums, const struct payload *record)
{
    struct spool_posted_message wanted;

    if (spool_read_wanted(record->kind, record->data, record->size, &sums->mpi.state.last_wanted,
                          &wanted))
        post_request(sums, SPOOL_MPI_RECEIVE_WANTED, wanted);
}

static void sum_cancelled(struct sums *sums, uint64_t request)
{
    struct spool_pending start = end_request(sums, request);
    const struct spool_message *message = &start.posted.message;

    if (start.kind != SPOOL_MPI_SEND_POSTED)
        return;
    /* The send has been counted in every state since it began. */
    sums->mpi.state.has_lost_count = true;
    add_flow(sums, TOTALS_CANCELLED, message->comm, message->peer, message->bytes);
    add_to_start(sums, &start, (struct totals_subject){.comm = message->comm}, -message->bytes, 0);
}

/* As in a whole trace, only the thread that started a send knows its communicator. */
static void sum_send_done(struct sums *sums, uint64_t request)
{
    struct slot *slot = slots_get(&sums->mpi.pending, request, 0);

    sums->mpi.started_in.kind = 0;
    if (slot == NULL)
        return;

    struct spool_pending start = pending_in(slot);

    if (start.kind == SPOOL_MPI_SEND_POSTED)
        add_subject(sums, (struct totals_subject){.comm = start.posted.message.comm});
    slots_remove(&sums->mpi.pending, slot);
}

NEVER_INLINE void sum_request(struct sums *sums, uint16_t kind, uint64_t request)
{
    if (kind == SPOOL_MPI_SEND_DONE)
        sum_send_done(sums, request);
    else if (kind == SPOOL_MPI_ENDED_ELSEWHERE)
        end_request(sums, request);
    else if (kind == SPOOL_MPI_CANCELLED)
        sum_cancelled(sums, request);
    else
        post_request(sums, kind, (struct spool_posted_message){ANY_MESSAGE, request});
}

static void sum_unrecorded(struct sums *sums, const struct spool_unrecorded *record)
{
    struct spool_posted_message channel = {{0, record->comm, record->peer, record->tag, 0},
                                           record->request};

    if (record->kind == SPOOL_UNRECORDED_SENDS || record->kind == SPOOL_UNRECORDED_RECEIVES) {
        count_messages(sums, record->kind, &channel, record->count);
    } else if (record->kind == SPOOL_OPEN_RECEIVE) {
        start_request(sums, SPOOL_MPI_RECEIVE_POSTED, channel);
    } else if (record->kind == SPOOL_ENDED_REQUEST && record->count > 0) {
        end_request(sums, record->request);
        count_messages(sums, SPOOL_UNRECORDED_RECEIVES, &channel, record->count);
    } else if (record->kind == SPOOL_ENDED_REQUEST) {
        sums->mpi.state.has_lost_count |=
            end_request(sums, record->request).kind == SPOOL_MPI_SEND_POSTED;
    } else if (record->kind == SPOOL_UNRECORDED_COLLECTIVES) {
        count_collectives(sums, record->comm, record->tag, record->count);
    } else {
        sums->mpi.state.has_lost_count = true;
    }
}

/* Making and freeing a communicator is no work on one. */
static unsigned form_of(const struct spool_collective *collective, struct spool_volume volume)
{
    return collective->operation < SPOOL_CREATE
               ? totals_form((uint8_t)collective->operation, volume.sent, volume.received)
               : TOTALS_NO_FORM;
}

/* One that ran a callback with a collective of its own has been forgotten. It made or freed a
 * communicator, and has no sums. */
static void end_collective(struct sums *sums, const struct spool_volume *volume)
{
    if (!sums->mpi.is_in_collective)
        return;

    const struct spool_collective *collective = &sums->mpi.collective;
    unsigned form = form_of(collective, *volume);

    add_bytes(fact(sums, TOTALS_COLLECTIVE, collective->operation, collective->comm, form),
              volume->sent, volume->received);
    if (form != TOTALS_NO_FORM)
        add_subject(sums, (struct totals_subject){collective->comm, 0, form});
    count_collectives(sums, collective->comm, collective->operation, !collective->is_partial);
    sums->mpi.is_in_collective = false;
}

static void complete_collective(struct sums *sums, const struct spool_posted_collective *done)
{
    bool is_own = slots_get(&sums->mpi.pending, done->request, 0) != NULL;
    struct spool_pending start = end_request(sums, done->request);
    struct totals_subject subject = {done->collective.comm, start.region,
                                     form_of(&done->collective, done->volume)};

    add_to_start(sums, &start, subject, done->volume.sent, done->volume.received);
    if (subject.form != TOTALS_NO_FORM)
        end_posted(sums, &start, is_own ? subject : (struct totals_subject){.comm = subject.comm});
}

NEVER_INLINE void sum_transfer(struct sums *sums, const struct payload *record)
{
    struct spool_rma rma = spool_read_rma(record->data, record->size);
    uint64_t sent = record->kind != SPOOL_RMA_GET ? rma.volume.sent : 0;
    uint64_t received = record->kind != SPOOL_RMA_PUT ? rma.volume.received : 0;

    add_subject(sums, (struct totals_subject){rma.window, 0, TOTALS_ON_WINDOW});
    if (sent > 0 || received == 0)
        add_flow(sums, TOTALS_PUT, rma.window, rma.target, sent);
    if (received > 0)
        add_flow(sums, TOTALS_GOT, rma.window, rma.target, received);
}

NEVER_INLINE void sum_fence(struct sums *sums, const struct payload *record)
{
    struct spool_rma rma = spool_read_rma(record->data, record->size);

    if (rma.target == SPOOL_BARRIER)
        add_subject(sums, (struct totals_subject){rma.window, 0, TOTALS_ON_WINDOW});
}

/* The records that are rare enough for a chain of tests. */
NEVER_INLINE void sum_other(struct sums *sums, const struct payload *record)
{
    const struct spool_pending *pending = PAYLOAD_AS(record, struct spool_pending);
    struct mpi_sums *mpi = &sums->mpi;
    uint16_t kind = record->kind;

    if (kind == SPOOL_MPI_COLLECTIVE_BEGIN && record->size >= sizeof mpi->collective) {
        mpi->collective = *PAYLOAD_AS(record, struct spool_collective);
        mpi->is_in_collective = true;
    } else if (kind == SPOOL_MPI_COLLECTIVE_END && record->size >= sizeof(struct spool_volume)) {
        end_collective(sums, record->data);
    } else if (kind == SPOOL_MPI_COLLECTIVE_DONE &&
               record->size >= sizeof(struct spool_posted_collective)) {
        complete_collective(sums, record->data);
    } else if (kind == SPOOL_MPI_UNRECORDED && record->size >= sizeof(struct spool_unrecorded)) {
        sum_unrecorded(sums, record->data);
    } else if (kind == SPOOL_MPI_CHANNEL && record->size >= sizeof(struct spool_lane_count)) {
        add_to_lane(sums, *PAYLOAD_AS(record, struct spool_lane_count));
    } else if (kind == SPOOL_MPI_STARTED_IN && pending != NULL) {
        mpi->started_in = *pending;
    } else if (kind == SPOOL_MPI_PENDING && pending != NULL) {
        add_pending(sums, pending);
    } else if (kind == SPOOL_MPI_COMM_GONE && record->size >= sizeof(uint64_t)) {
        forget_lanes(sums, *PAYLOAD_AS(record, uint64_t));
    } else if (kind == SPOOL_MPI_STATE && record->size >= sizeof mpi->state) {
        const struct whole_state *whole = PAYLOAD_AS(record, struct whole_state);

        mpi->state = *PAYLOAD_AS(record, struct spool_mpi_state);
        if (whole != NULL && whole->call.depth < sums->stack.count)
            mpi->call = whole->call;
    }
}

/* Its parts are kept out of line, so that a record without sums costs only the jump. */
void mpi_sum(struct sums *sums, const struct payload *record)
{
    sums->mpi.is_used = true;
    switch (record->kind) {
    case SPOOL_MPI_SEND:
    case SPOOL_MPI_SHORT_SEND:
        sum_message(sums, record, true, true);
        break;
    case SPOOL_MPI_RECEIVE:
    case SPOOL_MPI_SHORT_RECEIVE:
        sum_message(sums, record, false, true);
        break;
    case SPOOL_MPI_SEND_POSTED:
    case SPOOL_MPI_SHORT_SEND_POSTED:
        sum_message(sums, record, true, false);
        break;
    case SPOOL_MPI_RECEIVE_DONE:
    case SPOOL_MPI_SHORT_RECEIVE_DONE:
    case SPOOL_MPI_FREED_RECEIVE_DONE:
        sum_message(sums, record, false, false);
        break;
    case SPOOL_MPI_RECEIVE_WANTED:
    case SPOOL_MPI_SHORT_RECEIVE_WANTED:
        sum_wanted(sums, record);
        break;
    case SPOOL_MPI_SEND_DONE:
    case SPOOL_MPI_ENDED_ELSEWHERE:
    case SPOOL_MPI_CANCELLED:
    case SPOOL_MPI_RECEIVE_POSTED:
    case SPOOL_MPI_COLLECTIVE_POSTED:
        if (PAYLOAD_AS(record, uint64_t) != NULL)
            sum_request(sums, record->kind, *PAYLOAD_AS(record, uint64_t));
        break;
    case SPOOL_RMA_PUT:
    case SPOOL_RMA_GET:
    case SPOOL_RMA_ACCUMULATE:
    case SPOOL_RMA_FETCH_AND_ACCUMULATE:
    case SPOOL_RMA_COMPARE_AND_SWAP:
        if (record->size > 0)
            sum_transfer(sums, record);
        break;
    case SPOOL_RMA_COLLECTIVE_END:
        if (record->size > 0)
            sum_fence(sums, record);
        break;
    default:
        if (record->kind < SPOOL_RMA_COLLECTIVE_BEGIN)
            sum_other(sums, record);
    }
}

const struct spool_mpi_state *sums_mpi_state(const struct sums *sums)
{
    return sums->mpi.is_used ? &sums->mpi.state : NULL;
}

void mpi_add_state(struct sums *sums)
{
    const struct mpi_sums *mpi = &sums->mpi;

    if (!mpi->is_used)
        return;
    EACH (slot, mpi->channels.all) {
        struct spool_lane_count lane = lane_in(slot);

        if (slot->is_used)
            state_add(sums, SPOOL_MPI_CHANNEL, &lane, sizeof lane);
    }
    EACH (slot, mpi->pending.all) {
        struct spool_pending pending = pending_in(slot);

        if (slot->is_used)
            state_add(sums, SPOOL_MPI_PENDING, &pending, sizeof pending);
    }
    state_add(sums, SPOOL_MPI_STATE, &(struct whole_state){mpi->state, mpi->call},
              sizeof(struct whole_state));
    if (mpi->started_in.kind != 0)
        state_add(sums, SPOOL_MPI_STARTED_IN, &mpi->started_in, sizeof mpi->started_in);
    if (mpi->is_in_collective)
        state_add(sums, SPOOL_MPI_COLLECTIVE_BEGIN, &mpi->collective, sizeof mpi->collective);
}
