/* Keeps a thread's struct spool_standing: since when it has made no progress, and what its open
 * call waits for. */
#ifndef TPROF_MPI_STANDING_H
#define TPROF_MPI_STANDING_H
#include "common/base/compiler.h"
#include "mpi/comm.h"

enum call_manner {
    MANNER_ORDINARY,
    MANNER_POLLS,
    MANNER_LOCAL, /* it asks for a fact, as loops of polls and of computing do too */
};

enum call_manner manner_of(const char *function);

void standing_add_poll(struct spool_standing *standing, uint64_t end);

/* Whether a poll of a watched loop should look up its requests. That is slow, and a loop repeats
 * itself, so only the first polls after each look at it do. */
bool standing_takes_requests(void);

static inline void standing_forget_waits(struct spool_standing *standing)
{
    standing->first_poll = 0;
    standing->is_watched = false;
    standing->awaited_count = standing->request_count = 0;
}

/* A loop may poll for several things in turn, so what polls wait for adds up. */
static inline void standing_begin(struct mpi_call *call, enum call_manner manner)
{
    if (call->thread == NULL || manner == MANNER_LOCAL)
        return;
    call->standing = tprof_standing_enter(call->thread);
    call->standing->is_shared = tables_are_shared;
    if (manner == MANNER_ORDINARY)
        standing_forget_waits(call->standing);
}

static inline void standing_end(const struct mpi_call *call)
{
    struct spool_standing *standing = call->standing;

    if (standing == NULL || UNLIKELY(world.is_forked))
        return;
    if (call->is_idle) {
        standing_add_poll(standing, call->returned);
        return;
    }
    if (UNLIKELY(call->returned - standing->left > standing->longest) && standing->left != 0)
        standing->longest = call->returned - standing->left;
    standing->left = call->returned;
    standing_forget_waits(standing);
}

/* Returns false if there is nothing to wait for, as with MPI_PROC_NULL. */
static inline bool describe_message(enum operation_kind kind, MPI_Comm handle, int peer, int tag,
                                    struct spool_awaited *awaited)
{
    const struct comm *comm = comm_find(handle);

    if (comm == NULL)
        return false;
    *awaited = (struct spool_awaited){kind, comm->identity.id, group_member(comm->peers, peer),
                                      tag == MPI_ANY_TAG ? SPOOL_MPI_NONE : (uint32_t)tag};
    return awaited->peer != SPOOL_MPI_NONE || peer == MPI_ANY_SOURCE;
}

/* Adds a message to those that a blocking call needs, which are two at most. */
static inline void await_message(const struct mpi_call *call, enum operation_kind kind,
                                 MPI_Comm comm, int peer, int tag)
{
    struct spool_standing *standing = call->standing;

    if (standing != NULL &&
        describe_message(kind, comm, peer, tag, &standing->awaited[standing->awaited_count]))
        standing->awaited_count++;
}

void await_probe(const struct mpi_call *call, MPI_Comm comm, int peer, int tag);

#endif
