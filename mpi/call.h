/* One call of an MPI function. Every wrapper has this shape:
 *
 *     TPROF_EXPORT int MPI_Name(…)
 *     {
 *         struct call call ENDS_IF_UNWOUND;
 *
 *         call_begin(&call, FUNCTION_Name);
 *         int result = real.Name(…);
 *         …keep the adapter's tables, and record…
 *         call_end(&call);
 *         return result;
 *     }
 *
 * A call is silent during a pause, inside another MPI call, and if a Fortran binding added it. It
 * then records nothing, but the tables must be kept all the same. */
#ifndef TPROF_MPI_CALL_H
#define TPROF_MPI_CALL_H
#include "common/format/mpi.h"
#include "libtrace/adapter.h"
#include "mpi/functions.h"

struct call {
    struct tprof_thread *thread; /* NULL if the call is silent */
    enum function function;
    uint32_t region;
    bool is_outermost, has_returned, is_idle;
    bool is_in_collective;
    struct spool_volume volume; /* for the end of that collective */
    MPI_Status status;
};

void call_begin(struct call *call, enum function function);
void call_end(struct call *call);

/* An error handler may throw an exception through the wrapper. */
#define ENDS_IF_UNWOUND __attribute__((cleanup(call_end_if_open)))

static inline void call_end_if_open(struct call *call)
{
    if (call->is_outermost)
        call_end(call);
}

/* Records have the time of the call's entry until this is called, and then that of its return. */
static inline void call_returned(struct call *call)
{
    if (call->thread != NULL && !call->has_returned)
        tprof_stamp(call->thread);
    call->has_returned = true;
}

static inline void call_record(const struct call *call, uint16_t kind, const void *payload,
                               size_t size)
{
    if (call->thread != NULL)
        tprof_record(call->thread, kind, payload, size);
}

/* The status to pass on: the program's, or the call's own if the program ignores it. */
static inline MPI_Status *call_status(struct call *call, MPI_Status *status)
{
    return status == MPI_STATUS_IGNORE ? &call->status : status;
}

/* Returns `flag`. A poll that found nothing is folded with those before it. */
static inline bool call_polled(struct call *call, bool flag)
{
    call->is_idle = !flag;
    return flag;
}

/* Reading the clock between two polls must not keep them from being folded. */
void call_read_clock(struct call *call);

/* The size of a buffer. Ask only after MPI has accepted `type`, lest the error be raised here. */
uint64_t bytes_of(MPI_Count count, MPI_Datatype type);
uint64_t status_count(const MPI_Status *status);

/* What a completed receive or file access moved. This delays the reply to each message, so it is
 * read directly where the status, whose layout is part of the library's ABI, has it plainly. */
static inline uint64_t status_bytes(const MPI_Status *status)
{
#ifdef OPEN_MPI
    return status->_ucount;
#else
    return status_count(status);
#endif
}

#endif
