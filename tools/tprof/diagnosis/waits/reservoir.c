#include "tools/tprof/diagnosis/waits/reservoir.h"

#include <math.h>

/* The number of waits that are kept for each cause. */
#define SAMPLES 16
/* How many ops are searched for the time at which two ranks were last in step. */
#define LOOK_BACK 256

struct candidate {
    double priority, weight;
    uint32_t op, late_op;
    uint64_t end;
};

static void offer(struct reservoir *reservoir, struct candidate candidate)
{
    if (reservoir->kept.count < SAMPLES) {
        *ARRAY_ADD(reservoir->kept) = candidate;
    } else {
        struct candidate *lowest = &reservoir->kept.items[reservoir->lowest];
        bool enters = candidate.priority > lowest->priority;
        double leaving = enters ? lowest->priority : candidate.priority;

        if (leaving > reservoir->threshold)
            reservoir->threshold = leaving;
        if (!enters)
            return;
        *lowest = candidate;
    }
    for (uint32_t i = 0; i < reservoir->kept.count; i++)
        if (reservoir->kept.items[i].priority < reservoir->kept.items[reservoir->lowest].priority)
            reservoir->lowest = i;
}

/* A pseudo-random number in (0, 1], which is the same each time that the trace is read. */
static double random_for(uint32_t number)
{
    uint64_t bits = (number + 1) * UINT64_C(0x9e3779b97f4a7c15);

    bits = (bits ^ bits >> 31) * UINT64_C(0xbf58476d1ce4e5b9);
    return (double)((bits >> 32) + 1) / 0x1p32;
}

void reservoir_offer(struct reservoir *reservoir, uint32_t op, uint32_t late_op, uint64_t ticks,
                     uint64_t end, double weight)
{
    offer(reservoir,
          (struct candidate){weight * (double)ticks / random_for(op), weight, op, late_op, end});
}

/* When the waiting thread last heard from the late rank, and so was in step with it. */
static uint64_t last_meeting(const struct mpi_run *run, struct op_at waiter, uint32_t late_rank)
{
    const struct op *ops = waiter.thread->ops.items, *op = waiter.op;
    const struct mpi_call *calls = waiter.thread->calls.items;

    while (op > ops && waiter.op - op < LOOK_BACK) {
        enum wait_kind kind;
        uint32_t awaited = awaited_by(run, --op, &kind);
        uint64_t leave = call_leave(waiter.thread, &calls[op->call]);

        if (awaited == NONE)
            continue;

        struct op_at other = find_op(run, awaited);
        bool has_all = op->kind == OP_SYNC
                           ? run->syncs.items[op->link].needs_all
                           : kind == WAIT_AT_BARRIER || kind == WAIT_AT_NXN || kind == EARLY_REDUCE;

        if (has_all || (other.thread->rank == late_rank && other.call->enter <= leave &&
                        (kind != LATE_RECEIVER || other.call->enter > calls[op->call].enter)))
            return leave;
    }
    if (op > ops)
        return calls[op->call].enter;
    return run->waits.window.begin < waiter.call->enter ? run->waits.window.begin : 0;
}

void reservoir_take(struct mpi_run *run, uint32_t index, struct reservoir *reservoir)
{
    struct cause *cause = &run->waits.causes.items[index];
    double highest = 0, all = 0, cut = 0;

    EACH (candidate, reservoir->kept) {
        struct op_at waiter = find_op(run, candidate->op), late = find_op(run, candidate->late_op);
        double length = (double)(candidate->end - waiter.call->enter);
        double ticks = fmax(length * candidate->weight, reservoir->threshold);
        /* All that a lock's holder or an absent target does meanwhile is a cause. */
        uint64_t met = cause->kind >= LOCK_CONTENTION
                           ? waiter.call->enter
                           : last_meeting(run, waiter, late.thread->rank);
        uint64_t since = met;

        /* Only what both threads have kept is compared. */
        for (size_t i = 0; i < 2; i++) {
            struct op_at at = i == 0 ? waiter : late;
            uint64_t kept = stretch_at(run->trace, at.thread->location, at.call->enter).begin;

            since = kept > since ? kept : since;
        }
        *ARRAY_ADD(run->samples) =
            (struct wait_sample){index,         waiter.thread->location, late.thread->location,
                                 since,         waiter.call->enter,      candidate->end,
                                 ticks / length};
        all += ticks;
        cut += since > met ? ticks : 0;
        if (candidate->priority > highest) {
            highest = candidate->priority;
            cause->late_place = late.call->place;
        }
    }
    cause->is_cut = cut > all / 2;
    free(reservoir->kept.items);
}
