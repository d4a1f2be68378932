#include "mpi/message.h"

#include "common/base/compiler.h"
#include "mpi/comm.h"
#include "mpi/world.h"

static struct handle_table matches;

/* These two fill in `message`, and return false if there is no message to record. */
static inline bool outgoing(MPI_Comm handle, int peer, int tag, uint64_t bytes,
                            struct spool_message *message)
{
    const struct comm *comm = comm_find(handle);

    if (comm == NULL)
        return false;
    *message =
        (struct spool_message){bytes, comm->identity.id, group_member(comm->peers, peer), tag, 0};
    return message->peer != SPOOL_MPI_NONE;
}

static inline bool incoming(uint32_t comm, const struct group *peers, const MPI_Status *status,
                            struct spool_message *message)
{
    uint32_t peer = group_member(peers, status->MPI_SOURCE);

    if (peer == SPOOL_MPI_NONE)
        return false;
    *message = (struct spool_message){status_bytes(status), comm, peer, status->MPI_TAG, 0};
    return true;
}

/* `request` is 0 for a blocking call. */
ALWAYS_INLINE void record(const struct mpi_call *call, uint16_t kind, uint16_t short_kind,
                          struct spool_message message, uint64_t request)
{
    uint64_t words[2] = {0, request};
    size_t id_size = request != 0 ? sizeof request : 0;

    if (spool_shorten(message, words))
        call_record(call, short_kind, words, sizeof *words + id_size);
    else
        call_record(call, kind, &(struct spool_posted_message){message, request},
                    sizeof message + id_size);
}

static void record_request(const struct mpi_call *call, uint16_t kind, uint64_t request)
{
    call_record(call, kind, &request, sizeof request);
}

/* Blocking calls */

NEVER_INLINE void count_send(const struct mpi_call *call, MPI_Comm comm, int peer, int tag)
{
    struct spool_message message;

    if (call_is_unrecorded(call) && outgoing(comm, peer, tag, 0, &message))
        unrecorded_count(call, SPOOL_UNRECORDED_SENDS, &message);
}

void message_sent(const struct mpi_call *call, MPI_Comm comm, int peer, int tag, uint64_t bytes)
{
    struct spool_message message;

    if (UNLIKELY(call->thread == NULL)) {
        count_send(call, comm, peer, tag);
        return;
    }
    unrecorded_flush(call);
    if (outgoing(comm, peer, tag, bytes, &message))
        record(call, SPOOL_MPI_SEND, SPOOL_MPI_SHORT_SEND, message, 0);
}

__attribute__((cold)) static void note_truncation(void)
{
    tprof_note("a receive failed because its message was too long; that message is recorded only "
               "at its sender");
}

/* For a receive that is silent or has failed. */
NEVER_INLINE void count_receive(const struct mpi_call *call, MPI_Comm handle,
                                const MPI_Status *status, int result)
{
    const struct comm *comm = call->is_outermost && took_message(result) ? comm_find(handle) : NULL;
    struct spool_message message;

    if (comm == NULL || !incoming(comm->identity.id, comm->peers, status, &message))
        return;
    unrecorded_count(call, SPOOL_UNRECORDED_RECEIVES, &message);
    if (call->thread != NULL) {
        unrecorded_flush(call);
        note_truncation();
    }
}

void message_received(struct mpi_call *call, MPI_Comm handle, const MPI_Status *status, int result)
{
    struct spool_message message;

    if (UNLIKELY(call->thread == NULL || result != MPI_SUCCESS)) {
        count_receive(call, handle, status, result);
        return;
    }
    freed_poll(call);
    call_returned(call);
    unrecorded_flush(call);

    const struct comm *comm = comm_find(handle);
    if (comm != NULL && incoming(comm->identity.id, comm->peers, status, &message))
        record(call, SPOOL_MPI_RECEIVE, SPOOL_MPI_SHORT_RECEIVE, message, 0);
}

void messages_exchanged(struct mpi_call *call, MPI_Comm comm, int peer, int tag, MPI_Count count,
                        MPI_Datatype type, const MPI_Status *status, int result)
{
    if (took_message(result))
        message_sent(call, comm, peer, tag, bytes_of(count, type));
    message_received(call, comm, status, result);
}

/* Non-blocking and persistent sends */

static inline void record_send_start(const struct mpi_call *call,
                                     const struct spool_message *message, uint64_t id)
{
    if (UNLIKELY(call->thread == NULL)) {
        unrecorded_count(call, SPOOL_UNRECORDED_SENDS, message);
        return;
    }
    unrecorded_flush(call);
    record(call, SPOOL_MPI_SEND_POSTED, SPOOL_MPI_SHORT_SEND_POSTED, *message, id);
}

static void start_send(const struct mpi_call *call, const struct request *request)
{
    record_send_start(call, &request->send, request->id);
}

static void end_send(const struct mpi_call *call, const struct request *request,
                     enum request_outcome outcome, const MPI_Status *status)
{
    (void)status;
    /* A count cannot be taken back, and a freed send does not tell if it was cancelled. */
    if (UNLIKELY(outcome == REQUEST_CANCELLED
                     ? request->is_unrecorded
                     : outcome == REQUEST_FREED && request->may_be_cancelled)) {
        unrecorded_count(call, SPOOL_DOUBTFUL_SENDS, &request->send);
        unrecorded_flush(call);
    }
    if (request->is_unrecorded)
        return;
    request_before_end(call, request, SPOOL_MPI_SEND_POSTED, &request->send);
    if (LIKELY(outcome != REQUEST_CANCELLED))
        record_request(call, SPOOL_MPI_SEND_DONE, request->id);
    else if (call->thread == NULL)
        unrecorded_request_ended(call, request->id, NULL);
    else
        record_request(call, SPOOL_MPI_CANCELLED, request->id);
}

ALWAYS_INLINE struct request send_request(MPI_Comm comm, int peer, int tag, uint64_t bytes)
{
    static const struct request_kind kind = {start_send, end_send, true};
    struct request request = {0};

    if (outgoing(comm, peer, tag, bytes, &request.send))
        request.kind = &kind;
    return request;
}

void send_posted(const struct mpi_call *call, MPI_Comm comm, int peer, int tag, uint64_t bytes,
                 const MPI_Request *request)
{
    struct request model = send_request(comm, peer, tag, bytes);

    request_posted(call, &model, request);
}

void send_prepared(MPI_Comm comm, int peer, int tag, uint64_t bytes, const MPI_Request *request)
{
    struct request model = send_request(comm, peer, tag, bytes);

    request_prepared(&model, request);
}

/* Non-blocking and persistent receives */

static bool has_wildcard(const struct spool_message *wanted)
{
    return wanted->peer == SPOOL_MPI_NONE || wanted->tag == SPOOL_MPI_NONE;
}

static void start_receive(const struct mpi_call *call, const struct request *request)
{
    static TPROF_THREAD_LOCAL uint64_t previous_id;

    if (UNLIKELY(call->thread == NULL)) {
        unrecorded_receive_posted(call, &request->receive.wanted, request->id);
        return;
    }
    unrecorded_flush(call);

    struct spool_message wanted = request->receive.wanted;
    uint64_t word;

    /* A thread's first record is a long one, since its stream may have had other threads. */
    wanted.bytes = previous_id != 0 ? request->id - previous_id : UINT64_MAX;
    previous_id = request->id;
    if (spool_shorten(wanted, &word))
        call_record(call, SPOOL_MPI_SHORT_RECEIVE_WANTED, &word, sizeof word);
    else
        call_record(call, SPOOL_MPI_RECEIVE_WANTED,
                    &(struct spool_posted_message){request->receive.wanted, request->id},
                    sizeof(struct spool_posted_message));
}

/* `message` is NULL if the receive took none. */
ALWAYS_INLINE void record_receive_end(const struct mpi_call *call, const struct request *request,
                                      const struct spool_message *message, bool is_truncated)
{
    if (UNLIKELY(call->thread == NULL || request->is_unrecorded)) {
        unrecorded_request_ended(call, request->id, message);
        return;
    }
    request_before_end(call, request, SPOOL_MPI_RECEIVE_WANTED, &request->receive.wanted);
    if (UNLIKELY(message == NULL || is_truncated)) {
        if (message != NULL) {
            unrecorded_request_ended(call, request->id, message);
            note_truncation();
        }
        record_request(call, SPOOL_MPI_CANCELLED, request->id);
    } else if (UNLIKELY(request->is_freed)) {
        call_record(call, SPOOL_MPI_FREED_RECEIVE_DONE,
                    &(struct spool_posted_message){*message, request->id},
                    sizeof(struct spool_posted_message));
    } else {
        record(call, SPOOL_MPI_RECEIVE_DONE, SPOOL_MPI_SHORT_RECEIVE_DONE, *message, request->id);
    }
}

/* The request stays open. Which message it takes is known only if it has no choice. */
__attribute__((cold, noinline)) static void abandon_receive(const struct mpi_call *call,
                                                            const struct request *request)
{
    if (request->may_be_cancelled)
        return;
    if (!has_wildcard(&request->receive.wanted))
        unrecorded_receive_abandoned(call, request->id, &request->receive.wanted);
    tprof_note("a receive was freed and never seen to complete; its message is recorded only at "
               "its sender");
}

static void end_receive(const struct mpi_call *call, const struct request *request,
                        enum request_outcome outcome, const MPI_Status *status)
{
    struct spool_message message;

    if (outcome == REQUEST_FREED) {
        abandon_receive(call, request);
        return;
    }
    bool took = outcome != REQUEST_CANCELLED &&
                incoming(request->receive.wanted.comm, request->receive.peers, status, &message);
    record_receive_end(call, request, took ? &message : NULL, outcome == REQUEST_TRUNCATED);
}

const struct request_kind receive_kind = {start_receive, end_receive, true};

ALWAYS_INLINE struct request receive_request(MPI_Comm handle, int peer, int tag)
{
    const struct comm *comm = comm_find(handle);
    uint32_t sender = comm != NULL ? group_member(comm->peers, peer) : SPOOL_MPI_NONE;

    if (comm == NULL || (sender == SPOOL_MPI_NONE && peer != MPI_ANY_SOURCE))
        return (struct request){0};

    struct spool_message wanted = {.comm = comm->identity.id,
                                   .peer = sender,
                                   .tag = tag == MPI_ANY_TAG ? SPOOL_MPI_NONE : (uint32_t)tag};
    return (struct request){.kind = &receive_kind, .receive = {wanted, comm->peers}};
}

void receive_posted(const struct mpi_call *call, MPI_Comm comm, int peer, int tag,
                    const MPI_Request *request)
{
    struct request model = receive_request(comm, peer, tag);

    request_posted(call, &model, request);
}

void receive_prepared(MPI_Comm comm, int peer, int tag, const MPI_Request *request)
{
    struct request model = receive_request(comm, peer, tag);

    request_prepared(&model, request);
}

/* MPI_Isendrecv has one request for two messages. The receive has the request's id. */

static uint64_t id_of_send(const struct request *exchange)
{
    return exchange->id | SPOOL_MPI_SEND_OF_EXCHANGE;
}

static bool lacks_status(struct exchange_half send)
{
    return !world.has_exchange_status && send.peer != MPI_PROC_NULL;
}

static void end_exchange(const struct mpi_call *call, const struct request *request,
                         enum request_outcome outcome, const MPI_Status *status)
{
    if (request->receive.also_sends && !request->is_unrecorded)
        record_request(call, SPOOL_MPI_SEND_DONE, id_of_send(request));
    if (request->receive.peers == NULL)
        return;
    if (!request->receive.lacks_status || outcome == REQUEST_FREED ||
        outcome == REQUEST_CANCELLED) {
        end_receive(call, request, outcome, status);
        return;
    }
    record_receive_end(call, request, &request->receive.wanted, outcome == REQUEST_TRUNCATED);
}

static void start_exchange_receive(const struct mpi_call *call, const struct request *request)
{
    if (request->receive.peers == NULL) {
        unrecorded_receive_posted(call, &request->receive.wanted, request->id);
        if (call->thread != NULL)
            unrecorded_flush(call);
        tprof_note("MPICH does not say what an MPI_Isendrecv with a wildcard receives; that "
                   "message is recorded only at its sender");
        return;
    }
    start_receive(call, request);
    if (request->receive.lacks_status)
        tprof_note("MPICH does not say how much an MPI_Isendrecv receives; its received bytes "
                   "are an estimate, the size of its buffer");
}

void exchange_posted(const struct mpi_call *call, MPI_Comm comm, struct exchange_half send,
                     struct exchange_half receive, const MPI_Request *handle)
{
    static const struct request_kind kind = {NULL, end_exchange, true};
    struct request model = receive_request(comm, receive.peer, receive.tag);
    struct spool_message sent;
    bool receives = model.kind != NULL;

    model.kind = &kind;
    model.receive.also_sends = outgoing(comm, send.peer, send.tag, send.bytes, &sent);
    model.receive.lacks_status = lacks_status(send);
    model.receive.wanted.bytes = receive.bytes;
    if (model.receive.lacks_status && has_wildcard(&model.receive.wanted))
        model.receive.peers = NULL;

    struct request *request = request_start(call, &model);
    if (request != NULL && request->is_active) {
        if (model.receive.also_sends)
            record_send_start(call, &sent, id_of_send(request));
        if (receives)
            start_exchange_receive(call, request);
    }
    request_set_handle(request, handle);
}

/* Partitioned communication */

void partitioned_send_prepared(MPI_Comm comm, int peer, int tag, uint64_t bytes,
                               const MPI_Request *request)
{
    struct request model = send_request(comm, peer, tag, bytes);

    if (model.kind != NULL)
        model.send.comm = comm_for_partitions(comm, true, peer, tag);
    request_prepared(&model, request);
}

void partitioned_receive_prepared(MPI_Comm comm, int peer, int tag, const MPI_Request *request)
{
    static const struct request_kind kind = {start_receive, end_receive, true};
    struct request model = receive_request(comm, peer, tag);

    if (model.kind != NULL) {
        model.kind = &kind;
        model.receive.wanted.comm = comm_for_partitions(comm, false, peer, tag);
    }
    request_prepared(&model, request);
}

/* Matched probes */

void message_matched(const struct mpi_call *call, MPI_Comm comm, int peer, int tag,
                     MPI_Message message)
{
    struct request model = receive_request(comm, peer, tag);
    struct request *matched = request_start(call, &model);

    if (matched == NULL)
        return;
    table_add_locking(&matches, &matched->entry, KEY(message));
}

struct request *match_take(const MPI_Message *message)
{
    if (!world.is_tracked || message == NULL)
        return NULL;
    return table_take_locking(&matches, KEY(*message));
}

/* If MPI refuses the call, the program still has the message. */
void match_received(struct mpi_call *call, struct request *matched, const MPI_Message *message,
                    const MPI_Status *status, int result)
{
    if (matched == NULL)
        return;
    if (took_message(result))
        request_end(call, matched, result, status);
    else if (KEY(*message) == matched->entry.key)
        table_add_locking(&matches, &matched->entry, matched->entry.key);
    else
        request_end(call, matched, result, NULL);
}

void match_posted(struct mpi_call *call, struct request *matched, const MPI_Message *message,
                  const MPI_Request *request, int result)
{
    if (result == MPI_SUCCESS)
        request_set_handle(matched, request);
    else
        match_received(call, matched, message, NULL, result);
}
