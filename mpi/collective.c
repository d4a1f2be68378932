#include "mpi/collective.h"

#include "mpi/request.h"
#include "mpi/unrecorded.h"

enum {
    LEAST_REFUSALS = 4096,
    BYTES_PER_REFUSAL = 256
};

static uint32_t world_root(const struct comm *comm, int root)
{
    if (comm->peers != comm->group && root == MPI_ROOT)
        return SPOOL_MPI_ROOT_SELF;
    if (comm->peers != comm->group && root == MPI_PROC_NULL)
        return SPOOL_MPI_ROOT_THIS_GROUP;
    return group_member(comm->peers, root);
}

struct collective collective_on(MPI_Comm handle, enum spool_operation operation, int root)
{
    struct comm *comm = comm_find(handle);

    if (comm == NULL)
        return (struct collective){0};

    struct spool_collective record = {comm->identity.id, world_root(comm, root),
                                      comm->identity.collectives, operation,
                                      root == NEIGHBOURS || comm->peers != comm->group};
    if (record.root == SPOOL_MPI_NONE && root != NO_ROOT && root != NEIGHBOURS)
        return (struct collective){0}; /* the root is invalid, or lies beyond the world */
    comm->identity.collectives++;
    return (struct collective){comm, root, record};
}

void collective_begin(struct mpi_call *call, const struct collective *collective)
{
    if (collective->comm == NULL)
        return;
    if (call->thread != NULL)
        unrecorded_flush(call);
    call_record(call, SPOOL_MPI_COLLECTIVE_BEGIN, &collective->record, sizeof collective->record);
    call->is_in_collective = true;
    call->volume = NO_VOLUME;
}

/* Whether an error is about the call's arguments, so that the other members saw nothing of it. */
static bool is_refusal(int error)
{
    static const int classes[] = {MPI_ERR_ARG,  MPI_ERR_BUFFER, MPI_ERR_COMM, MPI_ERR_COUNT,
                                  MPI_ERR_DIMS, MPI_ERR_GROUP,  MPI_ERR_INFO, MPI_ERR_OP,
                                  MPI_ERR_RANK, MPI_ERR_ROOT,   MPI_ERR_TAG,  MPI_ERR_TOPOLOGY,
                                  MPI_ERR_TYPE};
    int class = error_class(error);

    for (size_t i = 0; i < sizeof classes / sizeof *classes; i++)
        if (class == classes[i])
            return true;
    return false;
}

/* The beginning of a blocking collective is recorded before the call, so that it is there if the
 * process dies. A definition takes it back, since the converter reads those first. Past a
 * limit it stays, so that this rank's collectives can no longer be paired by their order. */
static void take_back(struct mpi_call *call, const struct spool_collective *record)
{
    static uint64_t refusals;
    uint64_t earlier = __atomic_fetch_add(&refusals, 1, __ATOMIC_RELAXED);
    uint64_t limit = tprof_limit(LEAST_REFUSALS, BYTES_PER_REFUSAL);

    if (earlier < limit) {
        tprof_define(SPOOL_MPI_REFUSED, record, sizeof *record, NULL, 0);
        return;
    }
    if (earlier == limit)
        unrecorded_lose_count();
    tprof_note("MPI refused more than %d collectives. The later ones are recorded as moving "
               "nothing, and this rank's messages and collectives cannot be paired.",
               LEAST_REFUSALS);
    call_returned(call);
    call_record(call, SPOOL_MPI_COLLECTIVE_END, &NO_VOLUME, sizeof NO_VOLUME);
}

void collective_not_recorded(struct mpi_call *call, const struct collective *collective, int result)
{
    const struct spool_collective *record = &collective->record;

    if (result != MPI_SUCCESS && (!call->is_in_collective || is_refusal(result))) {
        if (call->is_in_collective && call->thread != NULL)
            take_back(call, record);
        call->is_in_collective = false;
        collective->comm->identity.collectives--;
    } else if (call->is_in_collective && call_is_unrecorded(call) &&
               collective->root != NEIGHBOURS && record->operation < SPOOL_CREATE) {
        unrecorded_count(call, SPOOL_UNRECORDED_COLLECTIVES,
                         &(struct spool_message){.comm = record->comm, .tag = record->operation});
    }
}

static void start(const struct mpi_call *call, const struct request *request)
{
    struct spool_started_collective started = {request->id, request->collective.what};

    call_record(call, SPOOL_MPI_COLLECTIVE_POSTED, &started, sizeof started);
}

static void end(const struct mpi_call *call, const struct request *request,
                enum request_outcome outcome, const MPI_Status *status)
{
    struct spool_posted_collective done = {request->collective.what, request->collective.volume,
                                           request->id};

    (void)status;
    if (outcome == REQUEST_CANCELLED || outcome == REQUEST_TRUNCATED)
        done.volume = NO_VOLUME;
    request_before_end(call, request, SPOOL_MPI_COLLECTIVE_POSTED, NULL);
    call_record(call, SPOOL_MPI_COLLECTIVE_DONE, &done, sizeof done);
}

static const struct request_kind kind = {start, end, false};

void collective_posted(const struct mpi_call *call, const struct collective *collective,
                       struct spool_volume volume, const MPI_Request *request)
{
    struct request model = {.kind = &kind, .collective = {collective->record, volume}};

    request_posted(call, &model, request);
}

void collective_prepared(const struct mpi_call *call, const struct collective *collective,
                         struct spool_volume volume, const MPI_Request *request)
{
    struct request model = {.kind = &kind, .collective = {collective->record, volume}};

    (void)call;
    request_prepared(&model, request);
}
