#include "mpi/window.h"

#include "mpi/comm.h"
#include "mpi/memory.h"
#include "mpi/request.h"
#include "mpi/world.h"

/* The ids of the transfers to one target that have not been completed. */
struct pending_transfers {
    struct table_entry entry; /* its key is the target */
    uint64_t *ids;
    size_t count, capacity;
    bool is_listed;
    struct pending_transfers *next_listed;
};

struct window {
    struct table_entry entry;
    struct identity identity;
    uint32_t own_rank;
    const struct group *group;
    const struct group *epochs[EPOCHS];
    /* The tables' lock guards these. The list has the targets of all transfers since the last call
     * that completed those of every target. */
    struct handle_table targets;
    struct pending_transfers *listed;
};

static struct handle_table windows;

static struct window *find(MPI_Win handle)
{
    if (!world.is_tracked)
        return NULL;
    return table_find_locking(&windows, KEY(handle));
}

/* Like find, but it also returns NULL if `target` is MPI_PROC_NULL. */
static struct window *find_target(MPI_Win handle, int target, uint32_t *world_rank)
{
    struct window *window = find(handle);

    if (window == NULL)
        return NULL;
    *world_rank = group_member(window->group, target);
    return *world_rank != SPOOL_MPI_NONE || target == ALL_TARGETS ? window : NULL;
}

static void record_rma(const struct mpi_call *call, enum spool_mpi_kind kind,
                       const struct spool_rma *rma)
{
    size_t words = rma->volume.received != 0 ? 4 : rma->volume.sent != 0 ? 3 : rma->id != 0 ? 2 : 1;

    call_record(call, kind, rma, words * sizeof(uint64_t));
}

static void record(const struct mpi_call *call, enum spool_mpi_kind kind, uint32_t window,
                   uint32_t target, uint64_t id)
{
    record_rma(call, kind, &(struct spool_rma){window, target, id, {0, 0}});
}

static void complete_target(const struct mpi_call *call, const struct window *window,
                            struct pending_transfers *pending)
{
    for (size_t i = 0; i < pending->count; i++)
        record(call, SPOOL_RMA_DONE, window->identity.id, pending->entry.key, pending->ids[i]);
    pending->count = 0;
}

/* Records the completion of the pending transfers to `target`, which is a world rank, or
 * SPOOL_MPI_NONE for all targets. */
static void complete(struct mpi_call *call, struct window *window, uint32_t target)
{
    tables_lock();
    call_returned(call);
    if (target != SPOOL_MPI_NONE) {
        struct pending_transfers *pending = table_find(&window->targets, target);

        if (pending != NULL)
            complete_target(call, window, pending);
    } else {
        for (; window->listed != NULL; window->listed = window->listed->next_listed) {
            complete_target(call, window, window->listed);
            window->listed->is_listed = false;
        }
    }
    tables_unlock();
}

static void record_collective(struct mpi_call *call, struct window *window,
                              enum spool_operation operation)
{
    record(call, SPOOL_RMA_COLLECTIVE_BEGIN, window->identity.id, operation, 0);
    complete(call, window, SPOOL_MPI_NONE);
    record(call, SPOOL_RMA_COLLECTIVE_END, window->identity.id, operation, 0);
}

void window_created(struct mpi_call *call, MPI_Comm handle, MPI_Win made)
{
    struct comm *comm = comm_find(handle);

    if (comm == NULL)
        return;
    struct origin origin = comm_next_child(comm);
    struct window *window = memory_zeroed(sizeof *window);
    if (window == NULL)
        return;
    origin.hash = spool_mix(origin.hash, comm->identity.hash);
    window->identity = identity_take(origin, TPROF_ID_WINDOW);
    window->group = comm->group;
    window->own_rank = group_member(comm->group, comm->rank);

    struct spool_window head = {window->identity.hash, window->identity.id, comm->identity.id};

    if (window->identity.is_new)
        tprof_define(SPOOL_MPI_WINDOW, &head, sizeof head, NULL, 0);
    table_add_locking(&windows, &window->entry, KEY(made));
    record_collective(call, window, SPOOL_CREATE);
}

struct window *window_take(const MPI_Win *handle)
{
    if (!world.is_tracked || handle == NULL)
        return NULL;
    return table_take_locking(&windows, KEY(*handle));
}

void window_freed(struct mpi_call *call, struct window *window, int result)
{
    if (window == NULL)
        return;
    if (result != MPI_SUCCESS) {
        table_add_locking(&windows, &window->entry, window->entry.key);
        return;
    }
    record_collective(call, window, SPOOL_DESTROY);
    for (struct table_entry *entry = table_take_all(&window->targets), *next; entry != NULL;
         entry = next) {
        next = entry->next;
        memory_free(((struct pending_transfers *)entry)->ids);
        memory_free(entry);
    }
    identity_release(&window->identity);
    memory_free(window);
}

static void add_pending(struct window *window, uint32_t target, uint64_t id)
{
    struct pending_transfers *pending = table_find(&window->targets, target);

    if (pending == NULL) {
        if ((pending = memory_zeroed(sizeof *pending)) == NULL)
            return;
        table_add(&window->targets, &pending->entry, target);
    }
    if (!pending->is_listed) {
        pending->is_listed = true;
        pending->next_listed = window->listed;
        window->listed = pending;
    }
    if (pending->count == pending->capacity) {
        size_t capacity = 2 * pending->capacity + 2;
        uint64_t *grown = memory_resize(pending->ids, capacity * sizeof *grown);

        if (grown == NULL)
            return;
        pending->ids = grown;
        pending->capacity = capacity;
    }
    pending->ids[pending->count++] = id;
}

static void end_transfer(const struct mpi_call *call, const struct request *request,
                         enum request_outcome outcome, const MPI_Status *status)
{
    (void)outcome;
    (void)status;
    record(call, SPOOL_RMA_DONE, request->words[0], request->words[1], request->words[2]);
}

void rma_transfer(const struct mpi_call *call, enum spool_mpi_kind kind, MPI_Win handle, int target,
                  uint64_t sent, uint64_t received, const MPI_Request *request)
{
    static const struct request_kind request_kind = {.end = end_transfer};
    static uint64_t transfers;
    struct spool_rma rma = {.volume = {sent, received}};
    struct window *window = call->thread != NULL ? find_target(handle, target, &rma.target) : NULL;

    if (window != NULL) {
        tables_lock();
        rma.window = window->identity.id;
        rma.id = ++transfers;
        if (request == NULL)
            add_pending(window, rma.target, rma.id);
        tables_unlock();
        record_rma(call, kind, &rma);
    }
    if (request != NULL)
        request_posted(call,
                       &(struct request){.kind = window != NULL ? &request_kind : NULL,
                                         .words = {rma.window, rma.target, rma.id}},
                       request);
}

/* With MPI_NO_OP the origin's buffer is ignored. */
void rma_fetch(const struct mpi_call *call, MPI_Win handle, int target, MPI_Op op, MPI_Count count,
               MPI_Datatype type, uint64_t received, const MPI_Request *request)
{
    rma_transfer(call, SPOOL_RMA_FETCH_AND_ACCUMULATE, handle, target,
                 op == MPI_NO_OP ? 0 : bytes_of(count, type), received, request);
}

/* Both the new value and the one to compare with are sent. */
void rma_compare_and_swap(const struct mpi_call *call, MPI_Win handle, int target, uint64_t bytes)
{
    rma_transfer(call, SPOOL_RMA_COMPARE_AND_SWAP, handle, target, 2 * bytes, bytes, NULL);
}

void window_fenced(struct mpi_call *call, MPI_Win handle)
{
    struct window *window = find(handle);

    if (window != NULL)
        record_collective(call, window, SPOOL_BARRIER);
}

void epoch_begun(struct mpi_call *call, MPI_Win handle, enum epoch epoch, MPI_Group group)
{
    struct window *window = find(handle);

    if (window == NULL)
        return;
    call_returned(call);
    const struct group *members = group_remembered(group);
    window->epochs[epoch] = members != NULL ? members->inside : NULL;
    if (window->epochs[epoch] != NULL)
        record(call, SPOOL_RMA_EPOCH_BEGIN, window->identity.id, window->epochs[epoch]->id, 0);
}

void epoch_ended(struct mpi_call *call, MPI_Win handle, enum epoch epoch)
{
    struct window *window = find(handle);

    if (window == NULL)
        return;
    if (epoch == ACCESS)
        complete(call, window, SPOOL_MPI_NONE);
    call_returned(call);
    if (window->epochs[epoch] != NULL)
        record(call, SPOOL_RMA_EPOCH_END, window->identity.id, window->epochs[epoch]->id, 0);
}

void window_locked(const struct mpi_call *call, MPI_Win handle, int target, bool is_exclusive)
{
    uint32_t rank;
    const struct window *window = find_target(handle, target, &rank);

    if (window != NULL)
        record(call, is_exclusive ? SPOOL_RMA_LOCK_EXCLUSIVE : SPOOL_RMA_LOCK_SHARED,
               window->identity.id, rank, 0);
}

void window_unlocked(struct mpi_call *call, MPI_Win handle, int target)
{
    uint32_t rank;
    struct window *window = find_target(handle, target, &rank);

    if (window == NULL)
        return;
    complete(call, window, rank);
    record(call, SPOOL_RMA_UNLOCK, window->identity.id, rank, 0);
}

void window_flushed(struct mpi_call *call, MPI_Win handle, int target)
{
    uint32_t rank;
    struct window *window = find_target(handle, target, &rank);

    if (window != NULL)
        complete(call, window, rank);
}

void window_synced(struct mpi_call *call, MPI_Win handle)
{
    const struct window *window = find(handle);

    call_returned(call);
    if (window != NULL)
        record(call, SPOOL_RMA_SYNC, window->identity.id, window->own_rank, 0);
}
