#include "mpi/collective.h"

#include "mpi/request.h"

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

    struct spool_collective record = {comm->id, world_root(comm, root), comm->collectives,
                                      operation, root == NEIGHBOURS || comm->peers != comm->group};
    if (record.root == SPOOL_MPI_NONE && root != NO_ROOT && root != NEIGHBOURS)
        return (struct collective){0}; /* MPI will refuse this root */
    comm->collectives++;
    return (struct collective){comm, root, record};
}

void collective_begin(struct mpi_call *call, const struct collective *collective)
{
    if (collective->comm == NULL)
        return;
    call_record(call, SPOOL_MPI_COLLECTIVE_BEGIN, &collective->record, sizeof collective->record);
    call->is_in_collective = true;
    call->volume = NO_VOLUME;
}

static void start(const struct mpi_call *call, const struct request *request)
{
    call_record(call, SPOOL_MPI_COLLECTIVE_POSTED, &request->id, sizeof request->id);
}

static void end(const struct mpi_call *call, const struct request *request,
                enum request_outcome outcome, const MPI_Status *status)
{
    struct spool_posted_collective done = {request->collective.what, request->collective.volume,
                                           request->id};

    (void)outcome;
    (void)status;
    call_record(call, SPOOL_MPI_COLLECTIVE_DONE, &done, sizeof done);
}

static const struct request_kind kind = {start, end};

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
