#include "mpi/request.h"

#include "mpi/memory.h"
#include "mpi/world.h"

/* The tables' lock guards all of these. A request whose handle a newer one has too is also among
 * the aliases, under the variable into which the program got it. */
static struct table requests, aliases;
static struct entry *unused;
static uint64_t clock_of_requests;

uint64_t requests_now(void)
{
    return __atomic_load_n(&clock_of_requests, __ATOMIC_ACQUIRE) + 1;
}

static uint64_t tick(void)
{
    uint64_t now = clock_of_requests + 1;

    __atomic_store_n(&clock_of_requests, now, __ATOMIC_RELEASE);
    return now;
}

static struct request *copy_of(const struct request *model)
{
    struct request *request = (struct request *)unused;

    if (request != NULL)
        unused = unused->next;
    else
        request = memory_resize(NULL, sizeof *request);
    if (request != NULL)
        *request = *model;
    return request;
}

static void discard(struct request *request)
{
    request->entry.next = unused;
    unused = &request->entry;
}

static void activate(const struct call *call, struct request *request)
{
    request->id = tick();
    request->may_be_cancelled = false;
    request->is_active = call->thread != NULL && request->kind != NULL;
}

static void record_start(const struct call *call, const struct request *request)
{
    if (request != NULL && request->is_active && request->kind->start != NULL)
        request->kind->start(call, request);
}

static void file_under(struct request *request, const MPI_Request *handle)
{
    struct request *older = table_find(&requests, KEY(*handle));

    if (older != NULL && !older->is_alias) {
        older->is_alias = true;
        table_add(&aliases, &older->alias, spool_mix(KEY(*handle), KEY(older->variable)));
    }
    request->birth = tick();
    request->variable = handle;
    table_add(&requests, &request->entry, KEY(*handle));
}

struct request *request_start(const struct call *call, const struct request *model)
{
    if (!world.is_tracked)
        return NULL;
    tables_lock();
    struct request *request = copy_of(model);
    if (request != NULL)
        activate(call, request);
    tables_unlock();
    record_start(call, request);
    return request;
}

void request_adopt(struct request *request, const MPI_Request *handle)
{
    if (request == NULL)
        return;
    tables_lock();
    file_under(request, handle);
    tables_unlock();
}

void request_posted(const struct call *call, const struct request *model, const MPI_Request *handle)
{
    request_adopt(request_start(call, model), handle);
}

void request_prepared(const struct request *model, const MPI_Request *handle)
{
    if (!world.is_tracked)
        return;
    tables_lock();
    struct request *request = copy_of(model);
    if (request != NULL) {
        request->is_persistent = true;
        file_under(request, handle);
    }
    tables_unlock();
}

/* The newest request with that handle that is old enough, unless an older one was made into the
 * very variable that the program passed. */
static struct request *find(struct waited waited)
{
    struct request *newest = table_find(&requests, KEY(waited.handle));

    while (newest != NULL && newest->birth >= waited.before)
        newest = table_next(&newest->entry);
    if (newest == NULL || newest->variable == waited.variable || aliases.count == 0)
        return newest;

    char *alias = table_find(&aliases, spool_mix(KEY(waited.handle), KEY(waited.variable)));
    return alias != NULL ? (struct request *)(alias - offsetof(struct request, alias)) : newest;
}

void requests_started(const struct call *call, int count, const MPI_Request *handles)
{
    for (int i = 0; i < count && world.is_tracked; i++) {
        tables_lock();
        struct request *request = table_find(&requests, KEY(handles[i]));
        if (request != NULL && !request->is_persistent)
            request = NULL;
        if (request != NULL)
            activate(call, request);
        tables_unlock();
        record_start(call, request);
    }
}

void request_cancelled(const MPI_Request *handle)
{
    if (!world.is_tracked)
        return;
    tables_lock();
    struct request *request = find((struct waited){*handle, handle, UINT64_MAX});
    if (request != NULL)
        request->may_be_cancelled = true;
    tables_unlock();
}

int error_class(int error)
{
    int class = MPI_ERR_UNKNOWN;

    real.Error_class(error, &class);
    return class;
}

static enum outcome outcome_of(const struct request *request, int error, const MPI_Status *status)
{
    int is_cancelled = 0;

    if (status == NULL)
        return REQUEST_FREED;
    if (request->may_be_cancelled)
        real.Test_cancelled(status, &is_cancelled);
    return is_cancelled || !took_message(error) ? REQUEST_CANCELLED : REQUEST_DONE;
}

static void record_end(struct call *call, const struct request *request, int error,
                       const MPI_Status *status)
{
    if (!request->is_active || call->thread == NULL)
        return;
    call->is_idle = false;
    call_returned(call);
    request->kind->end(call, request, outcome_of(request, error, status), status);
}

void request_end(struct call *call, struct request *request, int error, const MPI_Status *status)
{
    record_end(call, request, error, status);
    tables_lock();
    discard(request);
    tables_unlock();
}

enum fate {
    KEPT,
    KEPT_IF_PERSISTENT,
    GONE
};

static void settle(struct call *call, struct waited waited, enum fate fate, int error,
                   const MPI_Status *status)
{
    if (!world.is_tracked || waited.handle == MPI_REQUEST_NULL)
        return;
    tables_lock();
    struct request *request = find(waited);
    if (request == NULL) {
        tables_unlock();
        return;
    }
    struct request ended = *request;
    request->is_active = false;
    if (fate == GONE || (fate == KEPT_IF_PERSISTENT && !request->is_persistent)) {
        table_remove(&requests, &request->entry);
        if (request->is_alias)
            table_remove(&aliases, &request->alias);
        discard(request);
    }
    tables_unlock();
    record_end(call, &ended, error, status);
}

void request_completed(struct call *call, struct waited waited, int error, const MPI_Status *status)
{
    settle(call, waited, KEPT_IF_PERSISTENT, error, status);
}

void request_seen_complete(struct call *call, struct waited waited, const MPI_Status *status)
{
    settle(call, waited, KEPT, MPI_SUCCESS, status);
}

void request_freed(struct call *call, struct waited waited)
{
    settle(call, waited, GONE, MPI_SUCCESS, NULL);
}
