/* Runs the steps that find what the syncs wait for, and does so itself for probes. */
#include "tools/tprof/diagnosis/waits/match_syncs.h"

#include "tools/tprof/reader/gaps.h"

/* A probe's message is looked for among so many ops after it. */
#define LOOK_AHEAD 32

static int by_scope_and_entry(const void *left, const void *right)
{
    const struct timed_sync *a = left, *b = right;

    return COMPARE(a->sync->scope, b->sync->scope) ?: COMPARE(a->sync->type, b->sync->type) ?:
           COMPARE(a->rank, b->rank) ?: COMPARE(a->enter, b->enter) ?: COMPARE(a->sync, b->sync);
}

static bool is_epoch(const struct sync *sync)
{
    return sync->type >= SYNC_POST && sync->type <= SYNC_WAIT;
}

struct timed_syncs gather_syncs(const struct mpi_run *run, enum sync_type first,
                                enum sync_type last)
{
    struct timed_syncs all = {0};

    EACH (sync, run->syncs) {
        if (sync->type < first || sync->type > last || (sync->scope == NONE && !is_epoch(sync)))
            continue;

        struct op_at at = find_op(run, sync->op);

        *ARRAY_ADD(all) =
            (struct timed_sync){sync, at.call->enter, leave_of(run, end_of_sync(run, sync)->op),
                                at.thread->rank, at.thread->location};
    }
    SORT(all, by_scope_and_entry);
    return all;
}

/* A probe has no record of its message. That is the first of the thread's next receives whose send
 * began during the probe, or else the very next. */
static void match_probe(const struct mpi_run *run, struct sync *probe)
{
    struct op_at at = find_op(run, probe->op);
    const struct op *op = at.op, *end = at.thread->ops.items + at.thread->ops.count;
    uint64_t leave = call_leave(at.thread, at.call);

    while (op > at.thread->ops.items && op[-1].call == at.op->call)
        op--;
    for (; op < end && op - at.op < LOOK_AHEAD; op++) {
        if (op->kind != OP_RECV && op->kind != OP_IRECV)
            continue;
        if (op->link == NONE)
            return;

        uint64_t sent = entry_of(run, op->link);
        bool came_meanwhile = sent > at.call->enter && came_by(run, sent, leave);

        if (came_meanwhile || !probe->is_known) {
            probe->awaited = came_by(run, sent, leave) ? op->link : NONE;
            probe->needed = sent <= leave ? op->link : NONE;
            probe->is_known = true;
            at.op->is_tiny = op->is_tiny;
        }
        if (came_meanwhile)
            return;
    }
}

/* Whether all ranks have their events during the call. Nothing else shows that the partner of an
 * epoch or a lock is missing. */
static bool is_in_window(const struct mpi_run *run, const struct sync *sync)
{
    struct stretches windows = trace_windows(run->trace);
    uint64_t enter = entry_of(run, sync->op), leave = leave_of(run, sync->op);

    EACH (window, windows)
        if (leave <= window->end)
            return enter >= window->begin;
    return !run->is_summed;
}

void match_syncs(struct mpi_run *run)
{
    if (gaps_of_ranks(run->trace) & GAP_CLOCK_APART)
        return;
    EACH (sync, run->syncs)
        if (sync->type == SYNC_PROBE)
            match_probe(run, sync);
        else if (sync->type == SYNC_POST)
            sync->is_known = true;
        else if (sync->type >= SYNC_LOCK || (sync->type > SYNC_POST && sync->scope != NONE))
            sync->is_known = is_in_window(run, sync);
    match_meetings(run);
    match_epochs(run);
    match_locks(run);
    match_progress(run);
}
