/* The wrappers of the calls that complete requests. MPI overwrites the handle of a completed
 * request, so they copy the handles first. */
#include "mpi/freed.h"
#include "mpi/memory.h"
#include "mpi/world.h"

enum {
    MAX_ON_STACK = 32
};

/* The requests of one call. `count` is 0 if there is nothing to find out about them. */
struct request_batch {
    int count;
    const MPI_Request *variables;
    MPI_Request *handles;
    MPI_Status *statuses;
    uint64_t before;
    void *heap;
    MPI_Request stack_handles[MAX_ON_STACK];
    MPI_Status stack_statuses[MAX_ON_STACK];
};

/* Returns the statuses to pass on: the program's, or the batch's if the program ignores them. */
static MPI_Status *batch_begin(struct request_batch *batch, int count, const MPI_Request *requests,
                               MPI_Status *statuses)
{
    MPI_Status *own = batch->stack_statuses;

    batch->count = 0;
    batch->heap = NULL;
    if (!world.is_tracked || requests == NULL || count <= 0)
        return statuses;
    batch->handles = batch->stack_handles;
    if (count > MAX_ON_STACK) {
        own = batch->heap = memory_resize(NULL, count * (sizeof *own + sizeof(MPI_Request)));
        if (own == NULL)
            return statuses;
        batch->handles = (MPI_Request *)(own + count);
    }
    for (int i = 0; i < count; i++)
        batch->handles[i] = requests[i];
    batch->count = count;
    batch->variables = requests;
    batch->before = requests_now();
    batch->statuses = statuses == MPI_STATUSES_IGNORE ? own : statuses;
    return batch->statuses;
}

static struct passed_request batch_at(const struct request_batch *batch, int index)
{
    return (struct passed_request){batch->handles[index], &batch->variables[index], batch->before};
}

static int batch_end(struct mpi_call *call, struct request_batch *batch, int result)
{
    memory_free(batch->heap);
    call_end(call);
    return result;
}

/* Completes a request in a call that has one status. After an error, the request has ended only if
 * MPI has reset its handle. */
static void complete_one(struct mpi_call *call, const struct request_batch *batch, int index,
                         int result, const MPI_Status *status)
{
    if (index < 0 || index >= batch->count)
        return;
    if (!took_message(result) && batch->variables[index] != MPI_REQUEST_NULL)
        return;
    freed_poll(call);
    request_completed(call, batch_at(batch, index), result, status);
}

/* `indices` names the completed requests, or is NULL if all are. */
static void complete_many(struct mpi_call *call, const struct request_batch *batch,
                          const int *count, const int *indices, int result)
{
    if (batch->count == 0 || (result != MPI_SUCCESS && error_class(result) != MPI_ERR_IN_STATUS))
        return;
    freed_poll(call);
    for (int i = 0; i < *count; i++) {
        int error = result == MPI_SUCCESS ? result : batch->statuses[i].MPI_ERROR;
        int index = indices != NULL ? indices[i] : i;

        if (error != MPI_ERR_PENDING && index >= 0 && index < batch->count)
            request_completed(call, batch_at(batch, index), error, &batch->statuses[i]);
    }
}

/* Whether a test may have completed a request. `flag` may be a count, and is valid only on success.
 * The call is marked idle until a request ends in it: a test of null or inactive requests succeeds
 * at once, and a loop of such tests must not flood the trace. */
static bool found_any(struct mpi_call *call, int result, const int *flag)
{
    call->is_idle = result == MPI_SUCCESS;
    return result != MPI_SUCCESS || *flag != 0;
}

TPROF_EXPORT int MPI_Wait(MPI_Request *request, MPI_Status *status)
{
    struct mpi_call call ENDS_IF_UNWOUND;
    struct request_batch batch;

    call_begin(&call, FUNCTION_Wait);
    batch_begin(&batch, 1, request, NULL);
    status = call_status(&call, status);
    requests_awaited(&call, 1, request, true);
    int result = real.Wait(request, status);
    complete_one(&call, &batch, 0, result, status);
    return batch_end(&call, &batch, result);
}

TPROF_EXPORT int MPI_Test(MPI_Request *request, int *flag, MPI_Status *status)
{
    struct mpi_call call ENDS_IF_UNWOUND;
    struct request_batch batch;

    call_begin(&call, FUNCTION_Test);
    batch_begin(&batch, 1, request, NULL);
    status = call_status(&call, status);
    requests_polled(&call, 1, request);
    int result = real.Test(request, flag, status);
    if (found_any(&call, result, flag))
        complete_one(&call, &batch, 0, result, status);
    return batch_end(&call, &batch, result);
}

TPROF_EXPORT int MPI_Waitany(int count, MPI_Request requests[], int *index, MPI_Status *status)
{
    struct mpi_call call ENDS_IF_UNWOUND;
    struct request_batch batch;

    call_begin(&call, FUNCTION_Waitany);
    batch_begin(&batch, count, requests, NULL);
    status = call_status(&call, status);
    requests_awaited(&call, count, requests, false);
    int result = real.Waitany(count, requests, index, status);
    if (index != NULL)
        complete_one(&call, &batch, *index, result, status);
    return batch_end(&call, &batch, result);
}

TPROF_EXPORT int MPI_Testany(int count, MPI_Request requests[], int *index, int *flag,
                             MPI_Status *status)
{
    struct mpi_call call ENDS_IF_UNWOUND;
    struct request_batch batch;

    call_begin(&call, FUNCTION_Testany);
    batch_begin(&batch, count, requests, NULL);
    status = call_status(&call, status);
    requests_polled(&call, count, requests);
    int result = real.Testany(count, requests, index, flag, status);
    if (found_any(&call, result, flag) && index != NULL)
        complete_one(&call, &batch, *index, result, status);
    return batch_end(&call, &batch, result);
}

TPROF_EXPORT int MPI_Waitall(int count, MPI_Request requests[], MPI_Status statuses[])
{
    struct mpi_call call ENDS_IF_UNWOUND;
    struct request_batch batch;

    call_begin(&call, FUNCTION_Waitall);
    statuses = batch_begin(&batch, count, requests, statuses);
    requests_awaited(&call, count, requests, true);
    int result = real.Waitall(count, requests, statuses);
    complete_many(&call, &batch, &count, NULL, result);
    return batch_end(&call, &batch, result);
}

TPROF_EXPORT int MPI_Testall(int count, MPI_Request requests[], int *flag, MPI_Status statuses[])
{
    struct mpi_call call ENDS_IF_UNWOUND;
    struct request_batch batch;

    call_begin(&call, FUNCTION_Testall);
    statuses = batch_begin(&batch, count, requests, statuses);
    requests_polled(&call, count, requests);
    int result = real.Testall(count, requests, flag, statuses);
    if (found_any(&call, result, flag))
        complete_many(&call, &batch, &count, NULL, result);
    return batch_end(&call, &batch, result);
}

TPROF_EXPORT int MPI_Waitsome(int count, MPI_Request requests[], int *done, int indices[],
                              MPI_Status statuses[])
{
    struct mpi_call call ENDS_IF_UNWOUND;
    struct request_batch batch;

    call_begin(&call, FUNCTION_Waitsome);
    statuses = batch_begin(&batch, count, requests, statuses);
    requests_awaited(&call, count, requests, false);
    int result = real.Waitsome(count, requests, done, indices, statuses);
    complete_many(&call, &batch, done, indices, result);
    return batch_end(&call, &batch, result);
}

TPROF_EXPORT int MPI_Testsome(int count, MPI_Request requests[], int *done, int indices[],
                              MPI_Status statuses[])
{
    struct mpi_call call ENDS_IF_UNWOUND;
    struct request_batch batch;

    call_begin(&call, FUNCTION_Testsome);
    statuses = batch_begin(&batch, count, requests, statuses);
    requests_polled(&call, count, requests);
    int result = real.Testsome(count, requests, done, indices, statuses);
    if (found_any(&call, result, done))
        complete_many(&call, &batch, done, indices, result);
    return batch_end(&call, &batch, result);
}

TPROF_EXPORT int MPI_Request_get_status(MPI_Request request, int *flag, MPI_Status *status)
{
    struct mpi_call call ENDS_IF_UNWOUND;

    call_begin(&call, FUNCTION_Request_get_status);
    status = call_status(&call, status);
    requests_polled(&call, 1, &request);
    int result = real.Request_get_status(request, flag, status);
    if (found_any(&call, result, flag) && result == MPI_SUCCESS)
        request_seen_complete(&call, (struct passed_request){request, NULL, UINT64_MAX}, status);
    call_end(&call);
    return result;
}

TPROF_EXPORT int MPI_Request_free(MPI_Request *request)
{
    struct mpi_call call ENDS_IF_UNWOUND;
    struct request_batch batch;

    call_begin(&call, FUNCTION_Request_free);
    batch_begin(&batch, 1, request, NULL);
    if (batch.count > 0 && freed_keep(&call, batch_at(&batch, 0))) {
        *request = MPI_REQUEST_NULL;
        return batch_end(&call, &batch, MPI_SUCCESS);
    }
    int result = real.Request_free(request);
    if (result == MPI_SUCCESS && batch.count > 0)
        request_freed(&call, batch_at(&batch, 0));
    return batch_end(&call, &batch, result);
}
