/* Finds what one MPI call waited for, and until when. */
#include "common/base/text.h"
#include "tools/tprof/diagnosis/waits/calls.h"

#include <string.h>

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

struct usual_wait usual_wait_of(const struct mpi_run *run, uint32_t function, bool receives)
{
    static const struct {
        const char *prefix;
        enum wait_kind kind;
        bool is_likely;
    } USUAL[] = {{"MPI_Barrier", WAIT_AT_BARRIER, true},    {"MPI_Allreduce", WAIT_AT_NXN, true},
                 {"MPI_Allgather", WAIT_AT_NXN, true},      {"MPI_Alltoall", WAIT_AT_NXN, true},
                 {"MPI_Reduce_scatter", WAIT_AT_NXN, true}, {"MPI_Reduce", EARLY_REDUCE, false},
                 {"MPI_Gather", EARLY_REDUCE, false},       {"MPI_Bcast", LATE_BROADCAST, false},
                 {"MPI_Scatter", LATE_BROADCAST, false},    {"MPI_Send", LATE_RECEIVER, false},
                 {"MPI_Ssend", LATE_RECEIVER, true},        {"MPI_Rsend", LATE_RECEIVER, false},
                 {"MPI_Wait", LATE_RECEIVER, false}};
    const char *name = run->trace->functions.items[function].name;

    if (run->roles[function] & ROLE_TEST || strstr(name, "_init") || strstr(name, "_local"))
        return (struct usual_wait){0};
    if (receives)
        return (struct usual_wait){LATE_SENDER, true, true};
    for (size_t i = 0; i < COUNT_OF(USUAL); i++)
        if (starts_with(name, USUAL[i].prefix))
            return (struct usual_wait){USUAL[i].kind, true, USUAL[i].is_likely};
    return (struct usual_wait){0};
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
