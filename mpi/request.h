/* Tracks requests, from the call that makes one to the wait or test that completes it. */
#ifndef TPROF_MPI_REQUEST_H
#define TPROF_MPI_REQUEST_H
#include "common/base/compiler.h"
#include "mpi/call.h"
#include "mpi/group.h"
#include "mpi/standing.h"

enum request_outcome {
    REQUEST_DONE,
    REQUEST_CANCELLED, /* or failed */
    REQUEST_TRUNCATED, /* it failed, but took a message */
    REQUEST_FREED,     /* the program freed it while it was active */
};

struct request;

/* The functions that record one kind of request. Unless `counts_unrecorded` is set, neither is
 * called for a silent call, and `end` is not called if the start was silent. `status` is valid for
 * REQUEST_DONE, and its source and tag also for REQUEST_TRUNCATED. */
struct request_kind {
    void (*start)(const struct mpi_call *call, const struct request *request);
    void (*end)(const struct mpi_call *call, const struct request *request,
                enum request_outcome outcome, const MPI_Status *status);
    bool counts_unrecorded;
};

struct request {
    struct table_entry entry, alias;
    const struct request_kind *kind; /* NULL if it records nothing */
    uint64_t id;                     /* unique in the process, and new for each start */
    uint64_t created_at;             /* on the clock of requests_now */
    const MPI_Request *variable;     /* the program's variable that received the handle */
    const void *site;                /* this and `region` are those of the call that started it */
    uint32_t region, thread;         /* the second is the starter's `requests_thread` */
    bool is_persistent, is_active, may_be_cancelled, is_alias;
    bool is_unrecorded; /* its start left no record */
    bool is_freed;      /* by the program: see freed.h */
    union {
        struct spool_message send;
        struct {
            struct spool_message wanted;   /* a wildcard is SPOOL_MPI_NONE */
            const struct group *peers;     /* NULL if no end can be recorded */
            bool also_sends, lacks_status; /* for MPI_Isendrecv */
        } receive;
        struct {
            struct spool_collective what;
            struct spool_volume volume;
        } collective;
        uint64_t words[4]; /* for any other kind */
    };
};

/* Says that `call` started the request `*handle`. `model` gives its kind and that kind's data. Call
 * it in a silent call too: MPI gives one handle to all requests that are complete from the start,
 * and each wait must find its own. */
void request_posted(const struct mpi_call *call, const struct request *model,
                    const MPI_Request *handle);
/* The same for a persistent request, which is not active yet. */
void request_prepared(const struct request *model, const MPI_Request *handle);
void requests_started(const struct mpi_call *call, int count, const MPI_Request *handles);
void request_cancelled(const MPI_Request *handle);

/* The steps of request_posted, for a request that starts before it has a handle. */
struct request *request_start(const struct mpi_call *call, const struct request *model);
void request_set_handle(struct request *request, const MPI_Request *handle);
/* Ends and frees a request that has no handle. `status` is NULL if its outcome is unknown. */
void request_end(struct mpi_call *call, struct request *request, int error,
                 const MPI_Status *status);

/* A request as the program passed it to a wait or test. MPI may give its handle to another thread
 * before the call returns, so only a request that was created before the call can be meant. */
struct passed_request {
    MPI_Request handle;
    const MPI_Request *variable;
    uint64_t before;
};

/* Reads the logical clock that orders requests. Read before a call, it is the value for
 * `before`. */
uint64_t requests_now(void);
/* Says which requests a blocking call is about to wait for. */
void requests_awaited(const struct mpi_call *call, int count, const MPI_Request *handles,
                      bool needs_all);
void requests_add_polled(struct spool_standing *standing, int count, const MPI_Request *handles);

/* The same for a test. Only a loop that has lasted for a while pays for that. */
static inline void requests_polled(const struct mpi_call *call, int count,
                                   const MPI_Request *handles)
{
    if (call->standing != NULL && UNLIKELY(call->standing->is_watched) && standing_takes_requests())
        requests_add_polled(call->standing, count, handles);
}

/* `error` is this request's own error code, which may differ from the call's result. */
void request_completed(struct mpi_call *call, struct passed_request passed, int error,
                       const MPI_Status *status);
/* Ends a request that is complete, but that the program still holds. */
void request_seen_complete(struct mpi_call *call, struct passed_request passed,
                           const MPI_Status *status);
void request_freed(struct mpi_call *call, struct passed_request passed);
/* Forgets the handle of an active request of that kind whose start was recorded, and returns the
 * request for request_end. Returns NULL for any other. */
struct request *request_take(struct passed_request passed, const struct request_kind *kind);

/* The logical clock, and 1 + this thread's tprof_thread_number once it has started a request. */
extern uint64_t requests_clock HIDDEN;
extern TPROF_THREAD_LOCAL uint32_t requests_thread HIDDEN;

__attribute__((cold)) void request_record_starter(const struct mpi_call *call,
                                                  const struct request *request, uint16_t kind,
                                                  const struct spool_message *message);

/* Call it just before recording the end of a request whose start has a record of that `kind`. It
 * says where that was, if this thread's sums may not know. `message` is NULL for a collective. */
static inline void request_before_end(const struct mpi_call *call, const struct request *request,
                                      uint16_t kind, const struct spool_message *message)
{
    if (UNLIKELY(request->thread != requests_thread ||
                 LOAD(requests_clock) - request->id >= SPOOL_MPI_OLD_REQUEST))
        request_record_starter(call, request, kind, message);
}

int error_class(int error);

/* Whether a receive that ended with `error` took a message. */
static inline bool took_message(int error)
{
    return error == MPI_SUCCESS || error_class(error) == MPI_ERR_TRUNCATE;
}

#endif
