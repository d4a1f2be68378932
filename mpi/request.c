#include "mpi/request.h"

#include "mpi/memory.h"
#include "mpi/unrecorded.h"
#include "mpi/world.h"

enum {
    MAX_HANDED_OVER = 4096
};

/* The tables' lock guards all of these. `requests` is keyed by handle. When a newer request gets
 * the same handle, the older one is also put in `aliases`, keyed by its handle and by the program's
 * variable that received it. */
static struct handle_table requests, aliases;
static struct table_entry *free_list;
uint64_t requests_clock;

TPROF_THREAD_LOCAL uint32_t requests_thread;

/* The latest requests that another thread has ended than the one that started them. That one tells
 * its sums when it next starts a request. */
static struct handed_over {
    uint64_t id;
    uint32_t thread;
} handed_over[MAX_HANDED_OVER];
static uint64_t handed_over_count;
static TPROF_THREAD_LOCAL uint64_t handed_over_seen;

uint64_t requests_now(void)
{
    return __atomic_load_n(&requests_clock, __ATOMIC_ACQUIRE) + 1;
}

static uint64_t tick(void)
{
    uint64_t now = requests_clock + 1;

    __atomic_store_n(&requests_clock, now, __ATOMIC_RELEASE);
    return now;
}

static struct request *copy_of(const struct request *model)
{
    struct request *request = (struct request *)free_list;

    if (request != NULL)
        free_list = free_list->next;
    else
        request = memory_resize(NULL, sizeof *request);
    if (request != NULL)
        *request = *model;
    else
        unrecorded_lose_count();
    return request;
}

static void recycle(struct request *request)
{
    request->entry.next = free_list;
    free_list = &request->entry;
}

__attribute__((cold, noinline)) static void catch_up(const struct mpi_call *call)
{
    requests_thread = 1 + tprof_thread_number(call->thread);
    if (handed_over_count - handed_over_seen > MAX_HANDED_OVER)
        handed_over_seen = handed_over_count - MAX_HANDED_OVER;
    for (; handed_over_seen < handed_over_count; handed_over_seen++) {
        struct handed_over *ended = &handed_over[handed_over_seen % MAX_HANDED_OVER];

        if (ended->thread == requests_thread) {
            call_record(call, SPOOL_MPI_ENDED_ELSEWHERE, &ended->id, sizeof ended->id);
            ended->thread = 0;
        }
    }
}

static inline void activate(const struct mpi_call *call, struct request *request)
{
    request->id = tick();
    if (call->thread != NULL) {
        if (UNLIKELY(requests_thread == 0 || handed_over_seen != handed_over_count))
            catch_up(call);
        request->thread = requests_thread;
        request->region = call->region;
        request->site = call->site;
    }
    request->may_be_cancelled = false;
    request->is_unrecorded = call->thread == NULL;
    request->is_active =
        request->kind != NULL &&
        (call->thread != NULL || (request->kind->counts_unrecorded && call_is_unrecorded(call)));
}

static void record_start(const struct mpi_call *call, const struct request *request)
{
    if (request != NULL && request->is_active && request->kind->start != NULL)
        request->kind->start(call, request);
}

static void add_to_table(struct request *request, const MPI_Request *handle)
{
    struct request *older = table_find(&requests, KEY(*handle));

    if (older != NULL && !older->is_alias) {
        older->is_alias = true;
        table_add(&aliases, &older->alias, spool_mix(KEY(*handle), KEY(older->variable)));
    }
    request->created_at = tick();
    request->variable = handle;
    table_add(&requests, &request->entry, KEY(*handle));
}

struct request *request_start(const struct mpi_call *call, const struct request *model)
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

void request_set_handle(struct request *request, const MPI_Request *handle)
{
    if (request == NULL)
        return;
    tables_lock();
    add_to_table(request, handle);
    tables_unlock();
}

void request_posted(const struct mpi_call *call, const struct request *model,
                    const MPI_Request *handle)
{
    if (!world.is_tracked)
        return;
    tables_lock();
    struct request *request = copy_of(model);
    if (request != NULL) {
        activate(call, request);
        add_to_table(request, handle);
    }
    tables_unlock();
    record_start(call, request);
}

void request_prepared(const struct request *model, const MPI_Request *handle)
{
    if (!world.is_tracked)
        return;
    tables_lock();
    struct request *request = copy_of(model);
    if (request != NULL) {
        request->is_persistent = true;
        add_to_table(request, handle);
    }
    tables_unlock();
}

/* Finds the newest request with that handle that is older than the call. An older one is preferred
 * if the program received its handle in the very variable that it passes now. */
static struct request *find(struct passed_request passed)
{
    struct request *newest = table_find(&requests, KEY(passed.handle));

    if (newest == NULL ||
        (newest->variable == passed.variable && newest->created_at < passed.before))
        return newest;

    char *alias = table_find(&aliases, spool_mix(KEY(passed.handle), KEY(passed.variable)));
    struct request *older =
        alias != NULL ? (struct request *)(alias - offsetof(struct request, alias)) : NULL;
    if (older != NULL && older->created_at < passed.before)
        return older;
    while (newest != NULL && newest->created_at >= passed.before)
        newest = table_next(&newest->entry);
    return newest;
}

/* Returns false for a request that is not active. One that is not known has the id 0. */
static bool find_id(const MPI_Request *variable, uint32_t *id)
{
    if (*variable == MPI_REQUEST_NULL)
        return false;

    const struct request *request = find((struct passed_request){*variable, variable, UINT64_MAX});

    *id = request != NULL ? (uint32_t)request->id : 0;
    return request == NULL || request->is_active;
}

void requests_awaited(const struct mpi_call *call, int count, const MPI_Request *handles,
                      bool needs_all)
{
    struct spool_standing *standing = call->standing;
    uint32_t found = 0;

    if (standing == NULL || !world.is_tracked || handles == NULL)
        return;
    standing->needs_all = needs_all;
    for (int i = 0; count > STANDING_REQUESTS && i < count; i++)
        found += handles[i] != MPI_REQUEST_NULL;
    if (found <= STANDING_REQUESTS) {
        uint32_t id;

        found = 0;
        tables_lock();
        for (int i = 0; i < count; i++)
            if (find_id(&handles[i], &id))
                standing->requests[found++] = id;
        tables_unlock();
    }
    standing->request_count = found;
}

void requests_add_polled(struct spool_standing *standing, int count, const MPI_Request *handles)
{
    if (!world.is_tracked || handles == NULL)
        return;
    tables_lock();
    for (int i = 0; i < count && standing->request_count <= STANDING_REQUESTS; i++) {
        uint32_t id, at = 0;

        if (!find_id(&handles[i], &id))
            continue;
        while (at < standing->request_count && standing->requests[at] != id)
            at++;
        if (at < STANDING_REQUESTS)
            standing->requests[at] = id;
        standing->request_count += at == standing->request_count;
    }
    tables_unlock();
}

void requests_started(const struct mpi_call *call, int count, const MPI_Request *handles)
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
        if (UNLIKELY(request == NULL) && call->thread != NULL)
            tprof_note("the program started a request of an unknown kind, such as that of an "
                       "extension of MPI; what it moves is not recorded");
    }
}

void request_cancelled(const MPI_Request *handle)
{
    if (!world.is_tracked)
        return;
    tables_lock();
    struct request *request = find((struct passed_request){*handle, handle, UINT64_MAX});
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

static enum request_outcome outcome_of(const struct request *request, int error,
                                       const MPI_Status *status)
{
    int is_cancelled = 0;

    if (status == NULL)
        return REQUEST_FREED;
    if (request->may_be_cancelled)
        real.Test_cancelled(status, &is_cancelled);
    if (is_cancelled || !took_message(error))
        return REQUEST_CANCELLED;
    return error == MPI_SUCCESS ? REQUEST_DONE : REQUEST_TRUNCATED;
}

void request_record_starter(const struct mpi_call *call, const struct request *request,
                            uint16_t kind, const struct spool_message *message)
{
    struct spool_pending start = {.posted.request = request->id, .kind = kind};

    if (call->thread == NULL)
        return;
    if (message != NULL)
        start.posted.message = *message;
    start.region = tprof_region_from(request->region, request->site);
    call_record(call, SPOOL_MPI_STARTED_IN, &start, sizeof start);
    if (request->thread == 1 + tprof_thread_number(call->thread))
        return;
    tables_lock();
    handed_over[handed_over_count++ % MAX_HANDED_OVER] =
        (struct handed_over){request->id, request->thread};
    tables_unlock();
}

static void record_end(struct mpi_call *call, const struct request *request, int error,
                       const MPI_Status *status)
{
    if (!request->is_active || (call->thread == NULL && !request->kind->counts_unrecorded))
        return;
    call->is_idle = false;
    call_returned(call);
    request->kind->end(call, request, outcome_of(request, error, status), status);
}

void request_end(struct mpi_call *call, struct request *request, int error,
                 const MPI_Status *status)
{
    record_end(call, request, error, status);
    tables_lock();
    recycle(request);
    tables_unlock();
}

static void remove_from_table(struct request *request)
{
    table_remove(&requests, &request->entry);
    if (request->is_alias)
        table_remove(&aliases, &request->alias);
}

struct request *request_take(struct passed_request passed, const struct request_kind *kind)
{
    tables_lock();
    struct request *request = find(passed);
    if (request != NULL && request->kind == kind && request->is_active && !request->is_unrecorded)
        remove_from_table(request);
    else
        request = NULL;
    tables_unlock();
    return request;
}

enum removal {
    REMOVE_NEVER,
    REMOVE_UNLESS_PERSISTENT,
    REMOVE_ALWAYS
};

static void end_passed(struct mpi_call *call, struct passed_request passed, enum removal removal,
                       int error, const MPI_Status *status)
{
    if (!world.is_tracked || passed.handle == MPI_REQUEST_NULL)
        return;
    tables_lock();
    struct request *request = find(passed);
    if (request == NULL) {
        tables_unlock();
        return;
    }
    struct request ended = *request;
    request->is_active = false;
    if (removal == REMOVE_ALWAYS ||
        (removal == REMOVE_UNLESS_PERSISTENT && !request->is_persistent)) {
        remove_from_table(request);
        recycle(request);
    }
    tables_unlock();
    record_end(call, &ended, error, status);
}

void request_completed(struct mpi_call *call, struct passed_request passed, int error,
                       const MPI_Status *status)
{
    end_passed(call, passed, REMOVE_UNLESS_PERSISTENT, error, status);
}

void request_seen_complete(struct mpi_call *call, struct passed_request passed,
                           const MPI_Status *status)
{
    end_passed(call, passed, REMOVE_NEVER, MPI_SUCCESS, status);
}

void request_freed(struct mpi_call *call, struct passed_request passed)
{
    end_passed(call, passed, REMOVE_ALWAYS, MPI_SUCCESS, NULL);
}
