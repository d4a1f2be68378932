/* Requests, from the call that makes one to the wait or test that completes it. */
#ifndef TPROF_MPI_REQUEST_H
#define TPROF_MPI_REQUEST_H
#include "mpi/call.h"
#include "mpi/group.h"

enum outcome {
    REQUEST_DONE,
    REQUEST_CANCELLED, /* or failed */
    REQUEST_FREED,     /* the program let go of it while it was active */
};

struct request;

/* What one kind of request records. Neither is called for a silent call, nor `end` if the start was
 * silent. `status` is valid for REQUEST_DONE only. */
struct request_kind {
    void (*start)(const struct call *call, const struct request *request);
    void (*end)(const struct call *call, const struct request *request, enum outcome outcome,
                const MPI_Status *status);
};

struct request {
    struct entry entry, alias;
    const struct request_kind *kind; /* NULL if it records nothing */
    uint64_t id;                     /* unique in the process, and new for each start */
    uint64_t birth;
    const MPI_Request *variable; /* where the program got its handle */
    bool is_persistent, is_active, may_be_cancelled, is_alias;
    union {
        struct spool_message send;
        struct {
            uint32_t comm;
            const struct group *peers;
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
void request_posted(const struct call *call, const struct request *model,
                    const MPI_Request *handle);
/* The same for a persistent request, which is not active yet. */
void request_prepared(const struct request *model, const MPI_Request *handle);
void requests_started(const struct call *call, int count, const MPI_Request *handles);
void request_cancelled(const MPI_Request *handle);

/* The steps of request_posted, for a request that starts before it has a handle. */
struct request *request_start(const struct call *call, const struct request *model);
void request_adopt(struct request *request, const MPI_Request *handle);
/* Ends and frees one that never got a handle. */
void request_end(struct call *call, struct request *request, int error, const MPI_Status *status);

/* A request as a wait or test found it. MPI may give its handle to another thread before the call
 * returns, so only requests that are older than the call can be meant. */
struct waited {
    MPI_Request handle;
    const MPI_Request *variable;
    uint64_t before;
};

/* The value for `before`. */
uint64_t requests_now(void);
/* `error` is this request's own. */
void request_completed(struct call *call, struct waited waited, int error,
                       const MPI_Status *status);
/* It is complete, but the program still holds it. */
void request_seen_complete(struct call *call, struct waited waited, const MPI_Status *status);
void request_freed(struct call *call, struct waited waited);

int error_class(int error);

/* Whether a receive that ended with `error` took a message. */
static inline bool took_message(int error)
{
    return error == MPI_SUCCESS || error_class(error) == MPI_ERR_TRUNCATE;
}

#endif
