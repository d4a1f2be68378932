/* Finds the one-sided calls that wait for their target to call MPI. Without help from the hardware
 * or a thread, a library serves a window only then. The sign is that the target is outside MPI for
 * most of such a call, which ends soon after the target is back. */
#include "tools/tprof/diagnosis/waits/match_syncs.h"

#include "common/base/bounds.h"

/* The target must be away for this much of the call, in one piece. */
#define LEAST_AWAY 0.75
/* How many of its calls are looked at. */
#define MOST_CALLS 64

/* The number of the thread's calls that begin by `time`. */
static size_t calls_by(const struct mpi_thread *thread, uint64_t time)
{
    size_t low = 0, high = thread->calls.count;

    while (low < high) {
        size_t middle = (low + high) / 2;

        if (thread->calls.items[middle].enter <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The first op of that call or a later one, or NONE. */
static uint32_t op_from(const struct mpi_thread *thread, size_t call)
{
    size_t low = 0, high = thread->ops.count;

    while (low < high) {
        size_t middle = (low + high) / 2;

        if (thread->ops.items[middle].call < call)
            low = middle + 1;
        else
            high = middle;
    }
    return low < thread->ops.count ? thread->first_op + low : NONE;
}

/* The op with which `target` is back from a long absence within `span`, or NONE. */
static uint32_t return_of(const struct mpi_run *run, const struct mpi_thread *target,
                          struct span span)
{
    const struct mpi_call *calls = target->calls.items;
    size_t first = calls_by(target, span.begin),
           end = least_of(first + MOST_CALLS, target->calls.count);

    for (size_t i = first; i < end && calls[i].enter <= span.end; i++) {
        uint64_t left = most_of(span.begin, i > 0 ? call_leave(target, &calls[i - 1]) : 0);

        if (calls[i].enter > left &&
            (double)(calls[i].enter - left) >= LEAST_AWAY * (double)(span.end - span.begin) &&
            stretch_at(run->trace, target->location, calls[i].enter).begin <= left) {
            uint32_t op = op_from(target, i);

            return op != NONE && entry_of(run, op) <= span.end ? op : NONE;
        }
    }
    return NONE;
}

/* `mains` has the place of each rank's main thread in `run->threads`. */
static void await_target(const struct mpi_run *run, const struct map *mains, struct sync *sync,
                         uint32_t rank)
{
    struct op_at own = find_op(run, sync->op);
    uint32_t target = map_get(mains, rank);

    if (target == NONE || rank == own.thread->rank)
        return;

    uint32_t op = return_of(run, &run->threads.items[target],
                            (struct span){own.call->enter, call_leave(own.thread, own.call)});

    if (op != NONE && (sync->awaited == NONE || entry_of(run, op) > entry_of(run, sync->awaited))) {
        sync->awaited = op;
        sync->kind = WAIT_FOR_PROGRESS;
    }
}

/* The targets of a call that has several, or NULL. */
static const struct group *targets_of(const struct trace *trace, const struct sync *sync)
{
    if (sync->scope == NONE)
        return NULL;
    if (sync->type == SYNC_COMPLETE)
        return trace_group(trace, sync->peer);
    return sync->peer == NONE ? trace->comms.items[trace->windows.items[sync->scope]].group : NULL;
}

void match_progress(const struct mpi_run *run)
{
    struct map mains = {0};

    for (size_t i = run->threads.count; i-- > 0;)
        map_set(&mains, run->threads.items[i].rank, i);
    EACH (sync, run->syncs) {
        if (sync->type != SYNC_COMPLETE && sync->type < SYNC_LOCK)
            continue;

        const struct group *targets = targets_of(run->trace, sync);
        uint32_t count = targets != NULL ? targets->size : sync->peer != NONE;
        uint64_t ticks = leave_of(run, sync->op) - entry_of(run, sync->op);

        /* A call may take a message's latency for each of its targets. */
        if (trace_seconds(run->trace, (double)ticks) <= LATENCY_SECONDS * count)
            continue;
        for (uint32_t i = 0; i < count; i++)
            await_target(run, &mains, sync, targets != NULL ? targets->members[i] : sync->peer);
    }
    map_free(&mains);
}
