/* Counts the messages and collectives that take place but leave no record, as during a pause.
 * Readers pair messages by their order on a channel, so they must know how many are missing.
 *
 * The counts are summed in a table, which is written before the next message or collective that is
 * recorded. In each `message` below, only the communicator, the peer and the tag are used. */
#ifndef TPROF_MPI_UNRECORDED_H
#define TPROF_MPI_UNRECORDED_H
#include "common/base/compiler.h"
#include "mpi/call.h"

/* Whether the program made this call, but it is not recorded. The other silent calls are the MPI
 * library's own, whose messages are missing on both sides. */
static inline bool call_is_unrecorded(const struct mpi_call *call)
{
    return call->thread == NULL && call->is_outermost;
}

/* Counts one send, receive or collective. */
void unrecorded_count(const struct mpi_call *call, enum spool_unrecorded_kind kind,
                      const struct spool_message *message);

/* Says that the receive `request` was posted without a record. */
void unrecorded_receive_posted(const struct mpi_call *call, const struct spool_message *wanted,
                               uint64_t request);

/* Says that a request took `message` without a record of it, or nothing if that is NULL. */
void unrecorded_request_ended(const struct mpi_call *call, uint64_t request,
                              const struct spool_message *message);

/* Says that a receive will take the next message that it wants, which will have no record. */
void unrecorded_receive_abandoned(const struct mpi_call *call, uint64_t request,
                                  const struct spool_message *wanted);

/* Says that this rank's counts are wrong, so that none of its messages can be paired. */
void unrecorded_lose_count(void);

extern bool has_unrecorded_counts HIDDEN;
__attribute__((cold)) void unrecorded_write_counts(const struct mpi_call *call);

static inline void unrecorded_flush(const struct mpi_call *call)
{
    if (UNLIKELY(LOAD(has_unrecorded_counts)))
        unrecorded_write_counts(call);
}

#endif
