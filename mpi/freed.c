#include "mpi/freed.h"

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

#ifdef HAS_OPEN_MPI_ABI
/* Open MPI raises no error for a request that is only looked at. */
static bool can_look(void)
{
    return true;
}

static int look_at(MPI_Request handle, int *is_complete, MPI_Status *status)
{
    return real.Request_get_status(handle, is_complete, status);
}
#else
/* MPICH raises the error of a truncated receive, which the program would never have seen. It does
 * so on MPI_COMM_WORLD or, in later versions, on MPI_COMM_SELF. Their error handlers are therefore
 * set aside meanwhile, which no other thread must notice. */
static bool can_look(void)
{
    return !tables_are_shared;
}

/* Returns the handler to restore, or MPI_ERRHANDLER_NULL. Until the program sets a handler on
 * MPI_COMM_SELF, MPICH reports it as fatal but uses the world's. That could not be restored. */
static MPI_Errhandler set_aside(MPI_Comm comm)
{
    MPI_Errhandler handler = MPI_ERRHANDLER_NULL;

    real.Comm_get_errhandler(comm, &handler);
    if (handler == MPI_ERRORS_RETURN || (handler == MPI_ERRORS_ARE_FATAL && comm == MPI_COMM_SELF))
        return MPI_ERRHANDLER_NULL;
    real.Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    return handler;
}

static void restore(MPI_Comm comm, MPI_Errhandler handler)
{
    if (handler == MPI_ERRHANDLER_NULL)
        return;
    real.Comm_set_errhandler(comm, handler);
    real.Errhandler_free(&handler);
}

static int look_at(MPI_Request handle, int *is_complete, MPI_Status *status)
{
    MPI_Errhandler of_world = set_aside(MPI_COMM_WORLD), of_self = set_aside(MPI_COMM_SELF);
    int error = real.Request_get_status(handle, is_complete, status);

    restore(MPI_COMM_SELF, of_self);
    restore(MPI_COMM_WORLD, of_world);
    return error;
}
#endif

/* Ends and frees the request if it is complete or if `must_end` is set, and else queues it. */
static void check(struct mpi_call *call, struct request *request, bool must_end)
{
    MPI_Request handle = (MPI_Request)(uintptr_t)request->entry.key;
    MPI_Status status;
    int is_complete = 0, error = look_at(handle, &is_complete, &status);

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
    struct request *request = call->is_outermost && can_look() && !LOAD(has_ended)
                                  ? request_take(passed, &receive_kind)
                                  : NULL;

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
