/* Finds what one MPI call waited for, and until when. */
#include "tools/tprof/diagnosis/waits/calls.h"

uint32_t awaited_by(const struct mpi_run *run, const struct op *op, enum wait_kind *kind)
{
    static const enum wait_kind KINDS[] = {
        [OP_SEND] = LATE_RECEIVER,       [OP_SEND_DONE] = LATE_RECEIVER, [OP_RECV] = LATE_SENDER,
        [OP_RECV_DONE] = LATE_SENDER,    [OP_BARRIER] = WAIT_AT_BARRIER, [OP_NXN] = WAIT_AT_NXN,
        [OP_BROADCAST] = LATE_BROADCAST, [OP_REDUCE_ROOT] = EARLY_REDUCE};

    switch (op->kind) {
    case OP_SEND:
    case OP_SEND_DONE:
    case OP_RECV:
    case OP_RECV_DONE:
        *kind = KINDS[op->kind];
        return partner_of(run, op);
    case OP_BARRIER:
    case OP_NXN:
    case OP_BROADCAST:
    case OP_REDUCE_ROOT: {
        const struct instance *instance = &run->instances.items[op->link];

        *kind = KINDS[op->kind];
        if (instance->members == 0)
            return NONE;
        return op->kind == OP_BROADCAST ? instance->root : instance->latest;
    }
    case OP_SYNC: {
        const struct sync *sync = &run->syncs.items[op->link];

        if (sync->awaited != NONE || !sync->is_known)
            *kind = sync->kind;
        return sync->awaited;
    }
    default:
        return NONE;
    }
}

bool has_partners(const struct mpi_run *run, const struct mpi_thread *thread, size_t first,
                  size_t end)
{
    for (size_t i = first; i < end; i++) {
        enum wait_kind kind = WAIT_KINDS;

        if (awaited_by(run, &thread->ops.items[i], &kind) == NONE && kind != WAIT_KINDS &&
            thread->calls.items[thread->ops.items[i].call].can_wait)
            return false;
    }
    return true;
}

struct wait wait_of(const struct mpi_run *run, const struct mpi_thread *thread, size_t first,
                    size_t end)
{
    const struct mpi_call *call = &thread->calls.items[thread->ops.items[first].call];
    struct wait wait = {.kind = LATE_RECEIVER, .end = call->enter};
    uint64_t leave = call_leave(thread, call);

    for (size_t i = first; i < end && call->can_wait; i++) {
        enum wait_kind kind;
        uint32_t awaited = awaited_by(run, &thread->ops.items[i], &kind);

        if (awaited == NONE)
            continue;

        struct op_at late = find_op(run, awaited);
        uint64_t until = late.call->enter < leave ? late.call->enter : leave;

        if (until <= call->enter || late.call->began_in_gap ||
            (kind == LATE_RECEIVER && late.call->enter >= leave))
            continue;
        /* Any late sender comes before a late receiver. */
        if ((kind == LATE_RECEIVER) == (wait.kind == LATE_RECEIVER) ? until > wait.end
                                                                    : kind != LATE_RECEIVER)
            wait = (struct wait){kind, until, late};
    }
    return wait;
}
