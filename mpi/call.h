/* Records the entry and exit of one call of an MPI function. Every wrapper has this shape:
 *
 *     TPROF_EXPORT int MPI_Name(…)
 *     {
 *         struct mpi_call call ENDS_IF_UNWOUND;
 *
 *         call_begin(&call, FUNCTION_Name);
 *         int result = real.Name(…);
 *         …keep the adapter's tables, and record…
 *         call_end(&call);
 *         return result;
 *     }
 *
 * A call that records nothing is called silent. That is a call during a pause, or one that the
 * library or a Fortran binding made for itself. It must still keep the tables up to date.
 *
 * A call that the program makes is called outermost. That includes a call from a callback, since
 * the call that runs the callback is suspended meanwhile. */
#ifndef TPROF_MPI_CALL_H
#define TPROF_MPI_CALL_H
#include "common/format/mpi.h"
#include "common/format/standing.h"
#include "libtrace/adapter.h"
#include "mpi/functions.h"
#include "mpi/stub/adapter.h"

struct mpi_call {
    struct tprof_thread *thread; /* NULL if the call is silent */
    enum function function;
    uint32_t region;
    const void *site;
    bool is_outermost, has_returned;
    bool is_idle; /* it did nothing, and may be folded with like calls before it */
    bool is_in_collective;
    struct spool_standing *standing; /* NULL if the call is silent, or only asks for a local fact */
    uint64_t returned;               /* when it did, if it is not silent */
    struct spool_volume volume;      /* the bytes to record at that collective's end */
    MPI_Status status;
};

void call_begin(struct mpi_call *call, enum function function);
void call_end(struct mpi_call *call);

/* What a thread remembers of its outermost call. */
struct open_call {
    struct caller caller;
    uint32_t region;
    bool had_address_on_stack;
};

struct suspension {
    enum tprof_mpi_context context;
    uint32_t depth;
    struct open_call call;
    const struct tprof_mpi_file *file;
    word outer_callback;
};

/* Between these two, MPI runs the program's `callback`, and the thread counts as outside MPI. */
void call_suspend(struct suspension *suspension, word callback);
void call_resume(const struct suspension *suspension);

/* Ends the call if an error handler throws an exception through the wrapper. */
#define ENDS_IF_UNWOUND __attribute__((cleanup(call_end_if_open)))

static inline void call_end_if_open(struct mpi_call *call)
{
    if (call->is_outermost)
        call_end(call);
}

/* Takes the time of the call's return. Records before this have the time of the call's entry. */
static inline void call_returned(struct mpi_call *call)
{
    if (call->thread != NULL && !call->has_returned)
        call->returned = tprof_stamp(call->thread);
    call->has_returned = true;
}

static inline void call_record(const struct mpi_call *call, uint16_t kind, const void *payload,
                               size_t size)
{
    if (call->thread != NULL)
        tprof_record(call->thread, kind, payload, size);
}

static inline void call_mark(const struct mpi_call *call, enum schedule_edge_kind kind)
{
    if (call->thread != NULL)
        tprof_mark(call->thread, kind);
}

/* Returns the status to pass to MPI: the program's, or the call's own if the program ignores it. */
static inline MPI_Status *call_status(struct mpi_call *call, MPI_Status *status)
{
    return status == MPI_STATUS_IGNORE ? &call->status : status;
}

/* Returns `flag`. A poll that found nothing is folded with those before it. */
static inline bool call_polled(struct mpi_call *call, bool flag)
{
    call->is_idle = !flag;
    return flag;
}

/* Marks a call of MPI_Wtime as idle if the call before it was, so that reading the clock between
 * two polls does not keep them from being folded. */
void call_read_clock(struct mpi_call *call);

/* The size of a buffer. Call it only after MPI has accepted `type`, or an invalid type would raise
 * its error in here. */
uint64_t bytes_of(MPI_Count count, MPI_Datatype type);
uint64_t status_bytes_from_mpi(const MPI_Status *status);

/* The bytes that a completed receive or file access moved. The time that this takes delays the
 * reply to each message, so Open MPI's count is read straight from the status, whose layout is part
 * of its ABI. */
static inline uint64_t status_bytes(const MPI_Status *status)
{
#ifdef HAS_OPEN_MPI_ABI
    return status->_ucount;
#else
    return status_bytes_from_mpi(status);
#endif
}

#endif
