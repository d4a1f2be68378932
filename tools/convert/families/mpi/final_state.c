#include "tools/convert/families/mpi/final_state.h"

#include "common/base/sort.h"
#include "tools/convert/families/mpi/final_threads.h"
#include "tools/convert/process/event_file.h"

/* Of more unfinished operations, only those that a thread waits for are kept. */
#define MAX_OPERATIONS 4096

struct lanes {
    struct intern index;
    ARRAY(struct final_lane) all;
};

/* What one thread has done. The state after a gap replaces all of it. */
struct thread_state {
    struct lanes lanes;
    struct map pending_index; /* by request */
    unfinished_array pending;
    uint64_t last_wanted;
    struct open_collective collective; /* if its time is not 0 */
};

struct final_state {
    struct thread_state thread;
    size_t first_reached; /* the earlier ones are of earlier threads */
    struct map reached_index;

    struct lanes lanes;
    unfinished_array operations;
    struct map ended_elsewhere; /* the requests that a thread ended without having started them */
    open_collective_array collectives;
    ARRAY(struct final_reached) reached;
    bool has_wrong_counts, has_gap;
};

struct final_state *final_state_new(const struct spool_process *header)
{
    if (!lacks_proper_end(header) || header->stop != SPOOL_NOT_STOPPED || header->world_size == 0)
        return NULL;

    struct final_state *state = xcalloc(1, sizeof *state);

    /* What happens in a pause is counted only at the next call after it. */
    state->has_wrong_counts = header->paused_since != 0;
    return state;
}

static void add_to_lane(struct lanes *lanes, const struct final_lane *more)
{
    bool is_new;
    uint32_t index = intern(&lanes->index, &more->lane, sizeof more->lane, &is_new);

    if (is_new)
        *ARRAY_ADD(lanes->all) = (struct final_lane){more->lane, .last_tag = SPOOL_MPI_NONE};

    struct final_lane *lane = &lanes->all.items[index];

    lane->count += more->count;
    lane->tags += more->tags;
    lane->last_tag = more->last_tag != SPOOL_MPI_NONE ? more->last_tag : lane->last_tag;
}

static void count_messages(struct lanes *lanes, enum spool_unrecorded_kind side,
                           struct spool_awaited message, uint64_t count)
{
    add_to_lane(lanes,
                &(struct final_lane){{side, message.comm, message.peer, message.tag % TAG_CLASSES},
                                     count,
                                     count * tag_hash(message.tag),
                                     .last_tag = message.tag});
}

static void lanes_free(struct lanes *lanes)
{
    intern_free(&lanes->index);
    free(lanes->all.items);
}

static struct final_operation of_message(enum operation_kind kind, struct spool_message message)
{
    return (struct final_operation){
        {kind, message.comm, message.peer, message.tag}, SPOOL_MPI_NONE, SPOOL_MPI_NONE};
}

static struct final_operation of_collective(enum operation_kind kind,
                                            const struct spool_collective *collective)
{
    /* Among neighbours or between groups, ranks need not wait for all the others. */
    return (struct final_operation){
        {kind, collective->comm, collective->root, collective->sequence},
        collective->is_partial ? SPOOL_MPI_NONE : collective->operation,
        SPOOL_MPI_NONE};
}

static struct final_operation unknown(enum operation_kind kind)
{
    return of_message(kind,
                      (struct spool_message){0, SPOOL_MPI_NONE, SPOOL_MPI_NONE, SPOOL_MPI_NONE, 0});
}

static void start_request(struct final_state *state, uint64_t request,
                          struct final_operation operation)
{
    struct thread_state *thread = &state->thread;

    if (request == 0 || map_get(&thread->pending_index, request) != MAP_ABSENT)
        return;
    map_set(&thread->pending_index, request, thread->pending.count);
    *ARRAY_ADD(thread->pending) = (struct unfinished){operation, request};
}

/* Returns what kind of request it was. */
static enum operation_kind end_request(struct final_state *state, uint64_t request)
{
    unfinished_array *pending = &state->thread.pending;
    uint32_t at = map_take(&state->thread.pending_index, request);

    if (at == MAP_ABSENT) {
        map_set(&state->ended_elsewhere, request, 0);
        return OPERATION_UNKNOWN;
    }

    enum operation_kind kind = pending->items[at].operation.what.kind;

    pending->items[at] = pending->items[--pending->count];
    if (at < pending->count)
        map_set(&state->thread.pending_index, pending->items[at].request, at);
    return kind;
}

/* `operation` is SPOOL_OPERATIONS for a meeting. */
static void reach(struct final_state *state, uint32_t comm, uint32_t operation, uint32_t sequence)
{
    bool is_meeting = operation == SPOOL_OPERATIONS;
    size_t at = state->first_reached + map_number(&state->reached_index, map_key(comm, is_meeting));

    if (at == state->reached.count)
        *ARRAY_ADD(state->reached) = (struct final_reached){comm, is_meeting, .count = 0};

    struct final_reached *reached = &state->reached.items[at];

    /* A persistent collective starts again with its old number. */
    if (sequence >= reached->count) {
        reached->history =
            (sequence == reached->count ? reached->history << 8 : 0) | (uint8_t)(operation + 1);
        reached->count = sequence + 1;
        reached->is_stale = false;
    }
}

static void see_message(struct final_state *state, const struct record *record, bool is_send,
                        bool is_blocking)
{
    struct spool_posted_message posted;

    if (!spool_read_message(record->kind, record->data, record->size, is_blocking, &posted))
        return;

    struct final_operation send = of_message(OPERATION_SEND, posted.message);

    count_messages(&state->thread.lanes,
                   is_send ? SPOOL_UNRECORDED_SENDS : SPOOL_UNRECORDED_RECEIVES, send.what, 1);
    if (!is_blocking && is_send)
        start_request(state, posted.request, send);
    else if (!is_blocking)
        end_request(state, posted.request);
}

static void see_unrecorded(struct final_state *state, const struct spool_unrecorded *record)
{
    struct final_operation receive = of_message(
        OPERATION_RECEIVE, (struct spool_message){0, record->comm, record->peer, record->tag, 0});

    if (record->kind == SPOOL_UNRECORDED_SENDS || record->kind == SPOOL_UNRECORDED_RECEIVES) {
        count_messages(&state->thread.lanes, record->kind, receive.what, record->count);
    } else if (record->kind == SPOOL_OPEN_RECEIVE) {
        start_request(state, record->request, receive);
    } else if (record->kind == SPOOL_ENDED_REQUEST) {
        state->has_wrong_counts |= end_request(state, record->request) == OPERATION_SEND;
        if (record->count > 0)
            count_messages(&state->thread.lanes, SPOOL_UNRECORDED_RECEIVES, receive.what,
                           record->count);
    } else if (record->kind != SPOOL_UNRECORDED_COLLECTIVES) {
        state->has_wrong_counts = true;
    }
}

static void see_pending(struct final_state *state, const struct spool_pending *pending)
{
    enum operation_kind kind = pending->kind == SPOOL_MPI_SEND_POSTED ? OPERATION_SEND
                               : pending->kind == SPOOL_MPI_COLLECTIVE_POSTED
                                   ? OPERATION_POSTED_COLLECTIVE
                                   : OPERATION_RECEIVE;

    start_request(state, pending->posted.request, of_message(kind, pending->posted.message));
}

static void see_collective(struct final_state *state, const struct timeline *timeline,
                           const struct record *record)
{
    const struct spool_collective *begun = RECORD_AS(record, struct spool_collective);
    const struct spool_started_collective *started =
        RECORD_AS(record, struct spool_started_collective);
    const struct spool_posted_collective *done = RECORD_AS(record, struct spool_posted_collective);

    if (record->kind == SPOOL_MPI_COLLECTIVE_BEGIN && begun != NULL) {
        state->thread.collective =
            (struct open_collective){of_collective(OPERATION_COLLECTIVE, begun), timeline->time};
        reach(state, begun->comm, begun->operation, begun->sequence);
    } else if (record->kind == SPOOL_MPI_COLLECTIVE_END) {
        state->thread.collective.time = 0;
    } else if (record->kind == SPOOL_MPI_COLLECTIVE_POSTED && started != NULL) {
        start_request(state, started->request,
                      of_collective(OPERATION_POSTED_COLLECTIVE, &started->collective));
        reach(state, started->collective.comm, started->collective.operation,
              started->collective.sequence);
    } else if (record->kind == SPOOL_MPI_COLLECTIVE_DONE && done != NULL) {
        end_request(state, done->request);
        reach(state, done->collective.comm, done->collective.operation, done->collective.sequence);
    }
}

static void see_other(struct final_state *state, const struct record *record)
{
    const uint64_t *request = RECORD_AS(record, uint64_t);
    const struct spool_meeting *meeting = RECORD_AS(record, struct spool_meeting);
    const struct spool_lane_count *lane = RECORD_AS(record, struct spool_lane_count);
    const struct spool_mpi_state *restored = RECORD_AS(record, struct spool_mpi_state);
    uint16_t kind = record->kind;

    if ((kind == SPOOL_MPI_SEND_DONE || kind == SPOOL_MPI_ENDED_ELSEWHERE) && request != NULL) {
        end_request(state, *request);
    } else if (kind == SPOOL_MPI_CANCELLED && request != NULL) {
        state->has_wrong_counts |= end_request(state, *request) != OPERATION_RECEIVE;
    } else if (kind == SPOOL_MPI_RECEIVE_POSTED && request != NULL) {
        start_request(state, *request, unknown(OPERATION_RECEIVE));
    } else if (kind == SPOOL_MPI_MEETING && meeting != NULL) {
        reach(state, meeting->comm, SPOOL_OPERATIONS, meeting->sequence);
    } else if (kind == SPOOL_MPI_UNRECORDED && record->size >= sizeof(struct spool_unrecorded)) {
        see_unrecorded(state, record->data);
    } else if (kind == SPOOL_MPI_PENDING && record->size >= sizeof(struct spool_pending)) {
        see_pending(state, record->data);
    } else if (kind == SPOOL_MPI_CHANNEL && lane != NULL &&
               lane->lane.side <= SPOOL_UNRECORDED_RECEIVES) {
        add_to_lane(&state->thread.lanes,
                    &(struct final_lane){lane->lane, lane->count, lane->tags, SPOOL_MPI_NONE, 0});
    } else if (kind == SPOOL_MPI_STATE && restored != NULL) {
        state->thread.last_wanted = restored->last_wanted;
        state->has_wrong_counts |= restored->lacks_channels || restored->has_lost_count;
    }
}

void final_state_see(struct final_state *state, const struct timeline *timeline,
                     const struct record *record)
{
    struct spool_posted_message wanted;

    switch (record->kind) {
    case SPOOL_MPI_SEND:
    case SPOOL_MPI_SHORT_SEND:
        see_message(state, record, true, true);
        break;
    case SPOOL_MPI_RECEIVE:
    case SPOOL_MPI_SHORT_RECEIVE:
        see_message(state, record, false, true);
        break;
    case SPOOL_MPI_SEND_POSTED:
    case SPOOL_MPI_SHORT_SEND_POSTED:
        see_message(state, record, true, false);
        break;
    case SPOOL_MPI_RECEIVE_DONE:
    case SPOOL_MPI_SHORT_RECEIVE_DONE:
    case SPOOL_MPI_FREED_RECEIVE_DONE:
        see_message(state, record, false, false);
        break;
    case SPOOL_MPI_RECEIVE_WANTED:
    case SPOOL_MPI_SHORT_RECEIVE_WANTED:
        if (spool_read_wanted(record->kind, record->data, record->size, &state->thread.last_wanted,
                              &wanted))
            start_request(state, wanted.request, of_message(OPERATION_RECEIVE, wanted.message));
        break;
    case SPOOL_MPI_COLLECTIVE_BEGIN:
    case SPOOL_MPI_COLLECTIVE_END:
    case SPOOL_MPI_COLLECTIVE_POSTED:
    case SPOOL_MPI_COLLECTIVE_DONE:
        see_collective(state, timeline, record);
        break;
    default:
        see_other(state, record);
    }
}

static void forget_thread(struct final_state *state)
{
    lanes_free(&state->thread.lanes);
    map_free(&state->thread.pending_index);
    free(state->thread.pending.items);
    state->thread = (struct thread_state){0};
}

void final_state_gap(struct final_state *state)
{
    forget_thread(state);
    state->has_gap = true;
    for (size_t i = state->first_reached; i < state->reached.count; i++)
        state->reached.items[i].is_stale = true;
}

void final_state_thread_end(struct final_state *state, const struct timeline *timeline)
{
    struct thread_state *thread = &state->thread;

    EACH (lane, thread->lanes.all)
        add_to_lane(&state->lanes, lane);
    EACH (pending, thread->pending)
        *ARRAY_ADD(state->operations) = *pending;
    thread->collective.operation.waiter = timeline->thread;
    if (thread->collective.time != 0)
        *ARRAY_ADD(state->collectives) = thread->collective;
    forget_thread(state);
    map_free(&state->reached_index);
    state->first_reached = state->reached.count;
}

static int by_request(const void *left, const void *right)
{
    const struct unfinished *a = left, *b = right;

    return COMPARE(a->request, b->request);
}

static void add_operations(struct final_state *state, struct conversion *conversion)
{
    size_t count = 0;

    EACH (pending, state->operations)
        if (map_get(&state->ended_elsewhere, pending->request) == MAP_ABSENT)
            state->operations.items[count++] = *pending;
    state->operations.count = count;
    SORT(state->operations, by_request);
    final_threads_add(conversion, &state->collectives, &state->operations);
    state->has_wrong_counts |= count > MAX_OPERATIONS;
    EACH (each, state->operations) {
        const struct final_operation *operation = &each->operation;

        /* A blocking send has its record only once it has returned. */
        if (each->request == 0 && operation->what.kind == OPERATION_SEND)
            count_messages(&state->lanes, SPOOL_UNRECORDED_SENDS, operation->what, 1);
        if (count <= MAX_OPERATIONS || operation->waiter != SPOOL_MPI_NONE)
            records_add(&conversion->digest, SPOOL_MPI_FINAL_OPERATION, operation,
                        sizeof *operation, NULL, 0);
    }
}

void final_state_end(struct final_state *state, struct conversion *conversion)
{
    struct records *digest = &conversion->digest;
    bool was_paused = conversion->header.was_paused;

    add_operations(state, conversion);
    EACH (lane, state->lanes.all)
        records_add(digest, SPOOL_MPI_FINAL_LANE, lane, sizeof *lane, NULL, 0);
    if (!state->has_wrong_counts)
        records_add(digest, SPOOL_MPI_FINAL_COUNTS, NULL, 0, NULL, 0);
    /* This one stands for the communicators that have none of their own. */
    if (state->has_gap || was_paused)
        *ARRAY_ADD(state->reached) = (struct final_reached){SPOOL_MPI_NONE, .is_stale = true};
    EACH (reached, state->reached) {
        reached->is_stale |= was_paused;
        records_add(digest, SPOOL_MPI_FINAL_REACHED, reached, sizeof *reached, NULL, 0);
    }
    forget_thread(state);
    lanes_free(&state->lanes);
    map_free(&state->reached_index);
    map_free(&state->ended_elsewhere);
    free(state->operations.items);
    free(state->collectives.items);
    free(state->reached.items);
    free(state);
}
