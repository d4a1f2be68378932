#include "mpi/freed.h"

#include "mpi/comm.h"
#include "mpi/message.h"

enum {
    POLLS_PER_CALL = 2
};

/* The kept requests are a queue, linked through their table entries. The tables' lock guards it. */
static struct table_entry *first, **last = &first;
bool has_freed_receives;
static bool has_ended;

static void push(struct request *request)
{
    tables_lock();
    request->entry.next = NULL;
    *last = &request->entry;
    last = &request->entry.next;
    STORE(has_freed_receives, true);
    tables_unlock();
}

static struct request *pop(void)
{
    tables_lock();
    struct table_entry *entry = first;
    if (entry != NULL && (first = entry->next) == NULL) {
        last = &first;
        STORE(has_freed_receives, false);
    }
    tables_unlock();
    return (struct request *)entry;
}

static MPI_Request handle_of(const struct request *request)
{
    return (MPI_Request)(uintptr_t)request->entry.key;
}

#ifdef OPEN_MPI
/* Open MPI raises no error for a request that is only looked at. */
static bool can_look_at(const struct request *request)
{
    (void)request;
    return true;
}

static int look_at(const struct request *request, int *is_complete, MPI_Status *status)
{
    return real.Request_get_status(handle_of(request), is_complete, status);
}
#else
/* MPICH raises the error of a truncated receive, which the program would never have seen. The error
 * handlers are therefore set aside meanwhile, which no other thread must notice. */
static bool can_look_at(const struct request *request)
{
    const struct comm *comm = comm_find(request->receive.handle);

    return !tables_are_shared && comm != NULL && comm->id == request->receive.wanted.comm;
}

static int look_at(const struct request *request, int *is_complete, MPI_Status *status)
{
    enum {
        COMMS = 3
    };
    const MPI_Comm comms[COMMS] = {MPI_COMM_WORLD, MPI_COMM_SELF, request->receive.handle};
    MPI_Errhandler handlers[COMMS];

    for (int i = 0; i < COMMS; i++) {
        real.Comm_get_errhandler(comms[i], &handlers[i]);
        real.Comm_set_errhandler(comms[i], MPI_ERRORS_RETURN);
    }
    int error = real.Request_get_status(handle_of(request), is_complete, status);
    for (int i = COMMS - 1; i >= 0; i--) {
        real.Comm_set_errhandler(comms[i], handlers[i]);
        real.Errhandler_free(&handlers[i]);
    }
    return error;
}
#endif

/* Ends and frees the request if it is complete or if `must_end` is set, and else queues it. */
static void check(struct mpi_call *call, struct request *request, bool must_end)
{
    MPI_Request handle = handle_of(request);
    MPI_Status status;
    int is_complete = 0, error = MPI_SUCCESS;

    if (can_look_at(request))
        error = look_at(request, &is_complete, &status);
    else
        must_end = true;
    is_complete |= error != MPI_SUCCESS;
    if (!is_complete && !must_end) {
        push(request);
        return;
    }
    /* The message may have come after the call last read the clock, and the call may go on. */
    call->has_returned = false;
    request_end(call, request, error, is_complete ? &status : NULL);
    call->has_returned = false;
    real.Request_free(&handle);
}

bool freed_keep(struct mpi_call *call, struct passed_request passed)
{
    struct request *request =
        call->is_outermost && !LOAD(has_ended) ? request_take(passed, &receive_kind) : NULL;

    if (request == NULL)
        return false;
    request->is_freed = true;
    check(call, request, false);
    return true;
}

void freed_poll_some(struct mpi_call *call)
{
    struct request *requests[POLLS_PER_CALL];

    for (int i = 0; i < POLLS_PER_CALL; i++)
        requests[i] = pop();
    for (int i = 0; i < POLLS_PER_CALL; i++)
        if (requests[i] != NULL)
            check(call, requests[i], false);
}

void freed_release(struct mpi_call *call)
{
    for (struct request *request; (request = pop()) != NULL;)
        check(call, request, true);
}

void freed_end(struct mpi_call *call)
{
    STORE(has_ended, true);
    freed_release(call);
}
