/* The wrappers of POSIX asynchronous I/O. libc carries out a request on a thread of its own, which
 * passes no wrapper. So a request is recorded as a non-blocking operation, which completes in the
 * first call that finds it done. Inside an MPI call, the MPI adapter records the operation, and a
 * request that serves it is only counted. */
#include "io/descriptors.h"

#include <aio.h>
#include <errno.h>

/* The MPI adapter numbers its operations from 0. */
#define FIRST_ID (UINT64_C(1) << 48)

/* What is known of a recorded request. It lies in the request's reserved bytes, so that finding it
 * needs no table. */
struct __attribute__((may_alias)) request_mark {
    _Atomic uint64_t seal; /* see seal_of; 0 once the request has completed */
    uint64_t id;
    uint32_t handle, deed;
};

_Static_assert(sizeof(struct request_mark) <= sizeof((struct aiocb *)NULL)->__glibc_reserved,
               "a mark fits into a request");
_Static_assert(sizeof(struct aiocb) == sizeof(struct aiocb64), "the two forms are the same");

static _Atomic uint64_t issued, completed;
static uint64_t forks;

static struct request_mark *mark_of(const struct aiocb *request)
{
    return (struct request_mark *)request->__glibc_reserved;
}

/* Tells a mark from stray bytes, from a copy of a request, and from a parent process's mark. */
static uint64_t seal_of(const struct aiocb *request)
{
    return ((uintptr_t)request + forks) * UINT64_C(0x9e3779b97f4a7c15) | 1;
}

static bool is_pending(const struct aiocb *request)
{
    return issued != completed && request != NULL && mark_of(request)->seal == seal_of(request);
}

static bool is_done(const struct aiocb *request)
{
    return is_pending(request) && LOAD(request->__error_code) != EINPROGRESS;
}

/* A call that is entered only once a request proves to be a recorded one. */
struct request_call {
    struct io_call call;
    struct tprof_thread *thread;
};

static struct tprof_thread *enter_once(struct request_call *current)
{
    if (current->thread == NULL)
        current->thread = io_enter_late(&current->call);
    return current->thread;
}

static void leave(const struct request_call *current)
{
    if (current->thread != NULL)
        io_leave(current->thread, &current->call);
}

/* The library's own files have no handle. */
static void count_for_mpi(struct request_call *current, const struct aiocb *request,
                          enum io_mode mode)
{
    uint32_t handle = handle_of_state(descriptor_state(request->aio_fildes));
    uint64_t bytes = mode != IO_FLUSH ? request->aio_nbytes : 0;

    if (handle == IO_NO_HANDLE || enter_once(current) == NULL)
        return;
    descriptor_note_use(request->aio_fildes);
    io_record_transfer(current->thread, handle, mode, bytes, bytes);
}

/* This comes before the real call, since afterwards another thread may have freed the request. */
static void issue(struct request_call *current, struct aiocb *request, enum io_mode mode)
{
    struct io_operation operation = {.mode = mode};
    struct request_mark *mark = mark_of(request);

    if (tprof_mpi_context != TPROF_OUTSIDE_MPI) {
        count_for_mpi(current, request, mode);
        return;
    }
    operation.handle = descriptor_handle(request->aio_fildes, IO_POSIX);
    if (operation.handle == IO_NO_HANDLE || enter_once(current) == NULL) {
        if (is_pending(request))
            mark->seal = 0;
        return;
    }
    descriptor_note_use(request->aio_fildes);
    operation.asked = mode != IO_FLUSH ? request->aio_nbytes : 0;
    operation.id = FIRST_ID + issued++;
    tprof_record(current->thread, IO_ISSUE, &operation, sizeof operation);
    mark->id = operation.id;
    mark->handle = operation.handle;
    mark->deed = io_deed_of(mode, operation.asked);
    mark->seal = seal_of(request);
}

static void complete(struct request_call *current, const struct aiocb *request, uint64_t moved)
{
    struct request_mark *mark = mark_of(request);
    struct io_outcome outcome = {moved, mark->id, mark->handle, mark->deed};

    if (atomic_exchange(&mark->seal, 0) != seal_of(request))
        return;
    completed++;
    if (enter_once(current) != NULL) {
        tprof_stamp(current->thread);
        tprof_record(current->thread, IO_COMPLETE, &outcome, sizeof outcome);
        if (moved != IO_FAILED)
            tprof_moved_file_bytes(moved);
    }
}

static void complete_if_done(struct request_call *current, const struct aiocb *request)
{
    if (is_done(request))
        complete(current, request, io_bytes(request->__return_value));
}

#define ISSUES(symbol, name, parameters, arguments, mode)                                          \
    WRAPPER(int, symbol, name, FILE_IO, parameters)                                                \
    {                                                                                              \
        struct request_call current = {TIMED_CALL(symbol), NULL};                                  \
        int result;                                                                                \
                                                                                                   \
        issue(&current, request, mode);                                                            \
        result = CALL_REAL(symbol, arguments);                                                     \
        if (result != 0 && is_pending(request))                                                    \
            complete(&current, request, IO_FAILED);                                                \
        leave(&current);                                                                           \
        return result;                                                                             \
    }

/* Programs poll with aio_error, so only the call that completes a request is recorded. */
#define ASKS(type, symbol, name)                                                                   \
    WRAPPER(type, symbol, name, FILE_IO, (struct aiocb * request))                                 \
    {                                                                                              \
        struct request_call current = {TIMED_CALL(symbol), NULL};                                  \
        type result = REAL(symbol)(request);                                                       \
                                                                                                   \
        complete_if_done(&current, request);                                                       \
        leave(&current);                                                                           \
        return result;                                                                             \
    }

static int suspend(struct request_call current, const struct aiocb *const *list, int count,
                   const struct timespec *limit)
{
    int (*real)(const struct aiocb *const *, int, const struct timespec *) =
        io_real(current.call.function);
    int result;

    for (int i = 0; i < count && current.thread == NULL; i++)
        if (is_pending(list[i]))
            enter_once(&current);
    result = real(list, count, limit);
    for (int i = 0; i < count; i++)
        complete_if_done(&current, list[i]);
    leave(&current);
    return result;
}

static int issue_list(struct request_call current, int mode, struct aiocb *const *list, int count,
                      struct sigevent *event)
{
    int (*real)(int, struct aiocb *const *, int, struct sigevent *) =
        io_real(current.call.function);
    int result;

    for (int i = 0; (mode == LIO_WAIT || mode == LIO_NOWAIT) && i < count; i++) {
        int opcode = list[i] != NULL ? list[i]->aio_lio_opcode : LIO_NOP;

        if (opcode == LIO_READ || opcode == LIO_WRITE)
            issue(&current, list[i], opcode == LIO_READ ? IO_READ : IO_WRITE);
    }
    result = real(mode, list, count, event);
    for (int i = 0; mode == LIO_WAIT && i < count; i++)
        complete_if_done(&current, list[i]);
    leave(&current);
    return result;
}

#define REQUEST_FAMILY(bits)                                                                       \
    ISSUES(aio_read##bits, aio_read, (struct aiocb * request), (request), IO_READ)                 \
    ISSUES(aio_write##bits, aio_write, (struct aiocb * request), (request), IO_WRITE)              \
    ISSUES(aio_fsync##bits, aio_fsync, (int how, struct aiocb *request), (how, request), IO_FLUSH) \
    ASKS(int, aio_error##bits, aio_error)                                                          \
    ASKS(ssize_t, aio_return##bits, aio_return)                                                    \
    WRAPPER(int, aio_suspend##bits, aio_suspend, FILE_IO,                                          \
            (const struct aiocb *const *list, int count, const struct timespec *limit))            \
    {                                                                                              \
        return suspend((struct request_call){TIMED_CALL(aio_suspend##bits), NULL}, list, count,    \
                       limit);                                                                     \
    }                                                                                              \
    WRAPPER(int, lio_listio##bits, lio_listio, FILE_IO,                                            \
            (int mode, struct aiocb *const *list, int count, struct sigevent *event))              \
    {                                                                                              \
        return issue_list((struct request_call){TIMED_CALL(lio_listio##bits), NULL}, mode, list,   \
                          count, event);                                                           \
    }

REQUEST_FAMILY()
REQUEST_FAMILY(64)

static void forget_parents_requests(void)
{
    forks++;
    completed = issued;
}

static void report_pending(void)
{
    if (issued != completed)
        tprof_note(IO_UNRECORDED "through aio_read, aio_write or lio_listio was not recorded where "
                                 "the program never asked for the result.");
}

__attribute__((constructor)) static void observe_requests(void)
{
    static const struct tprof_observer observer = {.forked = forget_parents_requests,
                                                   .before_exec = report_pending,
                                                   .process_end = report_pending};

    tprof_observe(&observer);
}
