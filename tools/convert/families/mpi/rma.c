#include "tools/convert/families/mpi/rma.h"

#define FULL_SYNC (OTF2_RMA_SYNC_LEVEL_PROCESS | OTF2_RMA_SYNC_LEVEL_MEMORY)
/* A window has one lock for each target. */
#define LOCK_ID 0

static void close_collective(struct timeline *timeline, const struct open_scope *scope)
{
    OTF2_EvtWriter *writer = timeline->writer;
    OTF2_RmaWinRef window = scope->data[0];
    OTF2_CollectiveOp operation = scope->data[1];

    if (operation == OTF2_COLLECTIVE_OP_CREATE_HANDLE)
        OTF2_EvtWriter_RmaWinCreate(writer, NULL, timeline->time, window);
    if (operation == OTF2_COLLECTIVE_OP_DESTROY_HANDLE)
        OTF2_EvtWriter_RmaWinDestroy(writer, NULL, timeline->time, window);
    OTF2_EvtWriter_RmaCollectiveEnd(
        writer, NULL, timeline->time, operation,
        operation == OTF2_COLLECTIVE_OP_BARRIER ? FULL_SYNC : OTF2_RMA_SYNC_LEVEL_PROCESS, window,
        OTF2_COLLECTIVE_ROOT_NONE, 0, 0);
}

static void write_collective(struct timeline *timeline, bool begins, const struct spool_rma *rma)
{
    struct open_scope ended;

    if (begins) {
        OTF2_EvtWriter_RmaCollectiveBegin(timeline->writer, NULL, timeline->time);
        timeline_open(timeline, (struct open_scope){close_collective, {rma->window, rma->target}});
    } else if (timeline_take(timeline, close_collective, &ended)) {
        close_collective(timeline, &ended);
    }
}

static void write_atomic(struct timeline *timeline, OTF2_RmaAtomicType type,
                         const struct spool_rma *rma)
{
    OTF2_EvtWriter_RmaAtomic(timeline->writer, NULL, timeline->time, rma->window, rma->target, type,
                             rma->volume.sent, rma->volume.received, rma->id);
}

/* Keeps track of what has begun, and returns whether the record may be written. After a gap, that
 * excludes the end of what began before it, and the records that viewers pair by their order. */
static bool admit(struct rma_writer *open, bool is_after_gap, enum spool_mpi_kind kind,
                  const struct spool_rma *rma)
{
    switch (kind) {
    case SPOOL_RMA_PUT ... SPOOL_RMA_COMPARE_AND_SWAP:
        if (is_after_gap)
            map_set(&open->transfers, rma->id, 0);
        return true;
    case SPOOL_RMA_DONE:
        return !is_after_gap || map_take(&open->transfers, rma->id) != MAP_ABSENT;
    case SPOOL_RMA_LOCK_EXCLUSIVE:
    case SPOOL_RMA_LOCK_SHARED:
        map_set(&open->locks, map_key(rma->window, rma->target), 0);
        return true;
    case SPOOL_RMA_UNLOCK:
        return map_take(&open->locks, map_key(rma->window, rma->target)) != MAP_ABSENT ||
               !is_after_gap;
    default:
        return !is_after_gap || kind == SPOOL_RMA_SYNC;
    }
}

void rma_end_stretch(const struct rma_writer *open, struct timeline *timeline)
{
    for (size_t i = 0; open->locks.slots != NULL && i <= open->locks.mask; i++)
        if (open->locks.slots[i].stored != 0)
            OTF2_EvtWriter_RmaReleaseLock(timeline->writer, NULL, timeline->time,
                                          open->locks.slots[i].key >> 32,
                                          (uint32_t)open->locks.slots[i].key, LOCK_ID);
}

void rma_forget(struct rma_writer *open)
{
    map_free(&open->transfers);
    map_free(&open->locks);
}

void rma_write(struct rma_writer *open, struct timeline *timeline, enum spool_mpi_kind kind,
               const struct spool_rma *rma)
{
    OTF2_EvtWriter *writer = timeline->writer;
    OTF2_TimeStamp time = timeline->time;

    if (!admit(open, timeline->is_after_gap, kind, rma))
        return;
    switch (kind) {
    case SPOOL_RMA_COLLECTIVE_BEGIN:
    case SPOOL_RMA_COLLECTIVE_END:
        write_collective(timeline, kind == SPOOL_RMA_COLLECTIVE_BEGIN, rma);
        break;
    case SPOOL_RMA_PUT:
        OTF2_EvtWriter_RmaPut(writer, NULL, time, rma->window, rma->target, rma->volume.sent,
                              rma->id);
        break;
    case SPOOL_RMA_GET:
        OTF2_EvtWriter_RmaGet(writer, NULL, time, rma->window, rma->target, rma->volume.received,
                              rma->id);
        break;
    case SPOOL_RMA_ACCUMULATE:
        write_atomic(timeline, OTF2_RMA_ATOMIC_TYPE_ACCUMULATE, rma);
        break;
    case SPOOL_RMA_FETCH_AND_ACCUMULATE:
        write_atomic(timeline, OTF2_RMA_ATOMIC_TYPE_FETCH_AND_ACCUMULATE, rma);
        break;
    case SPOOL_RMA_COMPARE_AND_SWAP:
        write_atomic(timeline, OTF2_RMA_ATOMIC_TYPE_COMPARE_AND_SWAP, rma);
        break;
    case SPOOL_RMA_DONE:
        OTF2_EvtWriter_RmaOpCompleteNonBlocking(writer, NULL, time, rma->window, rma->id);
        break;
    case SPOOL_RMA_LOCK_EXCLUSIVE:
    case SPOOL_RMA_LOCK_SHARED:
        OTF2_EvtWriter_RmaRequestLock(writer, NULL, time, rma->window, rma->target, LOCK_ID,
                                      kind == SPOOL_RMA_LOCK_SHARED ? OTF2_LOCK_SHARED
                                                                    : OTF2_LOCK_EXCLUSIVE);
        break;
    case SPOOL_RMA_UNLOCK:
        OTF2_EvtWriter_RmaReleaseLock(writer, NULL, time, rma->window, rma->target, LOCK_ID);
        break;
    case SPOOL_RMA_SYNC:
        OTF2_EvtWriter_RmaSync(writer, NULL, time, rma->window, rma->target,
                               OTF2_RMA_SYNC_TYPE_MEMORY);
        break;
    case SPOOL_RMA_EPOCH_BEGIN:
    case SPOOL_RMA_EPOCH_END:
        OTF2_EvtWriter_RmaGroupSync(
            writer, NULL, time, kind == SPOOL_RMA_EPOCH_END ? FULL_SYNC : OTF2_RMA_SYNC_LEVEL_NONE,
            rma->window, rma->target);
        break;
    default:
        break;
    }
}
