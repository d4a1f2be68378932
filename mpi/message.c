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
    *message = (struct spool_message){bytes, comm->id, group_member(comm->peers, peer), tag, 0};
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

/* `request` is NULL for a blocking call. */
ALWAYS_INLINE void record(const struct mpi_call *call, bool is_send, struct spool_message message,
                          const struct request *request)
{
    static const uint16_t kinds[2][2][2] = {
        {{SPOOL_MPI_RECEIVE, SPOOL_MPI_SHORT_RECEIVE},
         {SPOOL_MPI_RECEIVE_DONE, SPOOL_MPI_SHORT_RECEIVE_DONE}},
        {{SPOOL_MPI_SEND, SPOOL_MPI_SHORT_SEND},
         {SPOOL_MPI_SEND_POSTED, SPOOL_MPI_SHORT_SEND_POSTED}}};
    const uint16_t *kind = kinds[is_send][request != NULL];
    uint64_t id = request != NULL ? request->id : 0, words[2] = {0, id};
    size_t id_size = request != NULL ? sizeof id : 0;

    if (spool_shorten(message, words))
        call_record(call, kind[true], words, sizeof *words + id_size);
    else
        call_record(call, kind[false], &(struct spool_posted_message){message, id},
                    sizeof message + id_size);
}

void message_sent(const struct mpi_call *call, MPI_Comm comm, int peer, int tag, uint64_t bytes)
{
    struct spool_message message;

    if (call->thread != NULL && outgoing(comm, peer, tag, bytes, &message))
        record(call, true, message, NULL);
}

void message_received(struct mpi_call *call, MPI_Comm handle, const MPI_Status *status, int result)
{
    struct spool_message message;

    if (call->thread == NULL || !took_message(result))
        return;
    call_returned(call);

    const struct comm *comm = comm_find(handle);
    if (comm != NULL && incoming(comm->id, comm->peers, status, &message))
        record(call, false, message, NULL);
}

void messages_exchanged(struct mpi_call *call, MPI_Comm comm, int peer, int tag, MPI_Count count,
                        MPI_Datatype type, const MPI_Status *status, int result)
{
    if (took_message(result))
        message_sent(call, comm, peer, tag, bytes_of(count, type));
    message_received(call, comm, status, result);
}

static void start_send(const struct mpi_call *call, const struct request *request)
{
    record(call, true, request->send, request);
}

static void end_send(const struct mpi_call *call, const struct request *request,
                     enum request_outcome outcome, const MPI_Status *status)
{
    (void)status;
    call_record(call, outcome == REQUEST_CANCELLED ? SPOOL_MPI_CANCELLED : SPOOL_MPI_SEND_DONE,
                &request->id, sizeof request->id);
}

static struct request send_request(MPI_Comm comm, int peer, int tag, uint64_t bytes)
{
    static const struct request_kind kind = {start_send, end_send};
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

static void start_receive(const struct mpi_call *call, const struct request *request)
{
    call_record(call, SPOOL_MPI_RECEIVE_POSTED, &request->id, sizeof request->id);
}

/* If the program frees an active receive, its message is never known, so no end is recorded. */
static void end_receive(const struct mpi_call *call, const struct request *request,
                        enum request_outcome outcome, const MPI_Status *status)
{
    struct spool_message message;

    if (outcome == REQUEST_FREED)
        return;
    if (outcome == REQUEST_DONE &&
        incoming(request->receive.comm, request->receive.peers, status, &message))
        record(call, false, message, request);
    else
        call_record(call, SPOOL_MPI_CANCELLED, &request->id, sizeof request->id);
}

static struct request receive_request(MPI_Comm handle, int peer)
{
    static const struct request_kind kind = {start_receive, end_receive};
    const struct comm *comm = comm_find(handle);

    if (comm == NULL || peer == MPI_PROC_NULL)
        return (struct request){0};
    return (struct request){.kind = &kind, .receive = {comm->id, comm->peers}};
}

void receive_posted(const struct mpi_call *call, MPI_Comm comm, int peer,
                    const MPI_Request *request)
{
    struct request model = receive_request(comm, peer);

    request_posted(call, &model, request);
}

void receive_prepared(MPI_Comm comm, int peer, const MPI_Request *request)
{
    struct request model = receive_request(comm, peer);

    request_prepared(&model, request);
}

void message_matched(const struct mpi_call *call, MPI_Comm comm, MPI_Message message)
{
    struct request model =
        receive_request(comm, message == MPI_MESSAGE_NO_PROC ? MPI_PROC_NULL : MPI_ANY_SOURCE);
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

void match_received(struct mpi_call *call, struct request *matched, const MPI_Status *status,
                    int result)
{
    if (matched != NULL)
        request_end(call, matched, result, status);
}

void match_posted(struct mpi_call *call, struct request *matched, const MPI_Request *request,
                  int result)
{
    if (result == MPI_SUCCESS)
        request_set_handle(matched, request);
    else
        match_received(call, matched, &call->status, MPI_ERR_OTHER);
}
