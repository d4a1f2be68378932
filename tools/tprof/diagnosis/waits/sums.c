/* Finds each call's wait, and sums the waits by rank, place and cause. */
#include "tools/tprof/diagnosis/waits/calls.h"

#include <math.h>

/* The waits that are looked into for each cause, and how far back a last collective is looked for.
 */
#define SAMPLES 16
#define LOOK_BACK 256

/* The op that `op` awaits, or NONE. */
static uint32_t awaited_by(const struct mpi_run *run, const struct op *op, enum wait_kind *kind)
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

        if (until <= call->enter || (kind == LATE_RECEIVER && late.call->enter >= leave))
            continue;
        /* Any late sender comes before a late receiver. */
        if ((kind == LATE_RECEIVER) == (wait.kind == LATE_RECEIVER) ? until > wait.end
                                                                    : kind != LATE_RECEIVER)
            wait = (struct wait){kind, until, late};
    }
    return wait;
}

/* A cause's waits are sampled in proportion to their length, by priority sampling. */
struct candidate {
    double priority;
    uint32_t op, late_op;
    uint64_t end;
};

struct reservoir {
    ARRAY(struct candidate) kept;
    uint32_t lowest;  /* of `kept`, once that is full */
    double threshold; /* the highest priority that was turned away */
};

struct cause_share {
    uint32_t row, cause;
    uint64_t time;
};

struct wait_totals {
    struct mpi_run *run;
    uint64_t latency, shortest_single;
    struct map rows, causes, shares;
    ARRAY(struct reservoir) reservoirs; /* for each cause */
    ARRAY(struct cause_share) share_times;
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

/* Evenly spread over (0, 1], and the same in every reading. */
static double random_for(uint32_t number)
{
    uint64_t bits = (number + 1) * UINT64_C(0x9e3779b97f4a7c15);

    bits = (bits ^ bits >> 31) * UINT64_C(0xbf58476d1ce4e5b9);
    return (double)((bits >> 32) + 1) / 0x1p32;
}

static int by_length(const void *left, const void *right)
{
    const struct single_wait *a = left, *b = right;

    return COMPARE(b->end - b->begin, a->end - a->begin) ?: COMPARE(a->location, b->location) ?:
           COMPARE(a->begin, b->begin);
}

static int by_location_and_time(const void *left, const void *right)
{
    const struct single_wait *a = left, *b = right;

    return COMPARE(a->location, b->location) ?: COMPARE(a->begin, b->begin);
}

static void keep_longest(struct wait_totals *totals)
{
    struct waits *waits = &totals->run->waits;

    if (waits->singles.count <= MAX_SINGLE_WAITS)
        return;
    SORT(waits->singles, by_length);
    waits->singles.count = MAX_SINGLE_WAITS;

    const struct single_wait *last = &waits->singles.items[MAX_SINGLE_WAITS - 1];

    totals->shortest_single = last->end - last->begin;
}

static void add_single(struct wait_totals *totals, struct single_wait single)
{
    struct waits *waits = &totals->run->waits;

    waits->single_count++;
    if (single.end - single.begin > totals->shortest_single)
        *ARRAY_ADD(waits->singles) = single;
    if (waits->singles.count == 2 * MAX_SINGLE_WAITS)
        keep_longest(totals);
}

static uint64_t key_of(enum wait_kind kind, uint32_t place, uint32_t rank)
{
    return map_key(place * WAIT_KINDS + kind, rank);
}

static uint32_t add_to_cause(struct wait_totals *totals, uint32_t place, const struct wait *wait,
                             uint64_t time, bool is_latency)
{
    struct waits *waits = &totals->run->waits;
    uint32_t rank = wait->late.thread->rank;
    uint32_t index = map_number(&totals->causes, key_of(wait->kind, place, rank));

    if (index == waits->causes.count) {
        *ARRAY_ADD(waits->causes) = (struct cause){
            wait->kind,       place,       rank, .late_place = wait->late.call->place,
            .function = NONE, .path = NONE};
        *ARRAY_ADD(totals->reservoirs) = (struct reservoir){0};
    }
    waits->causes.items[index].time += time;
    waits->causes.items[index].latency_time += is_latency ? time : 0;
    return index;
}

static void add_to_row(struct wait_totals *totals, struct wait_row one)
{
    struct waits *waits = &totals->run->waits;
    uint32_t index = map_number(&totals->rows, key_of(one.kind, one.place, one.rank));
    uint32_t share = map_number(&totals->shares, map_key(index, one.cause));

    if (index == waits->rows.count)
        *ARRAY_ADD(waits->rows) = (struct wait_row){one.kind, one.place, one.rank, .count = 0};
    if (share == totals->share_times.count)
        *ARRAY_ADD(totals->share_times) = (struct cause_share){index, one.cause, 0};

    struct wait_row *row = &waits->rows.items[index];

    row->count++;
    row->time += one.time;
    row->longest = one.time > row->longest ? one.time : row->longest;
    totals->share_times.items[share].time += one.time;
    waits->wait_time[one.rank] += one.time;
}

static void add_call(struct wait_totals *totals, const struct mpi_thread *thread, size_t first,
                     size_t end)
{
    const struct mpi_run *run = totals->run;
    const struct mpi_call *call = &thread->calls.items[thread->ops.items[first].call];
    struct place *place = &run->waits.places.items[call->place];
    struct wait wait = wait_of(run, thread, first, end);
    uint64_t time = trace_time_in_view(run->trace, thread->rank, call->enter, wait.end);
    uint64_t whole =
        trace_time_in_view(run->trace, thread->rank, call->enter, call_leave(thread, call));
    bool is_tiny = true;

    for (const struct op *op = &thread->ops.items[first]; op < &thread->ops.items[end]; op++) {
        is_tiny &= op->is_tiny;
        place->tiny_messages += whole > 0 && op->is_tiny &&
                                (op->kind == OP_SEND || op->kind == OP_ISEND || is_collective(op));
    }

    bool is_latency = is_tiny && wait.end - call->enter < totals->latency;

    if (thread->ops.items[first].kind == OP_BARRIER)
        place->other_time +=
            run->instances.items[thread->ops.items[first].link].members > 0 ? whole - time : 0;
    else
        *(is_tiny ? &place->tiny_time : &place->transfer_time) += whole - (is_latency ? 0 : time);
    if (time == 0 || wait.late.thread == NULL)
        return;

    const struct mpi_thread *late = wait.late.thread;
    uint32_t cause = add_to_cause(totals, call->place, &wait, time, is_latency);
    uint32_t number = thread->first_op + first;

    add_to_row(totals, (struct wait_row){wait.kind, call->place, thread->rank, .time = time,
                                         .cause = cause});
    add_single(totals, (struct single_wait){call->enter, wait.end, thread->location, late->location,
                                            wait.kind});
    offer(&totals->reservoirs.items[cause],
          (struct candidate){(double)time / random_for(number), number,
                             late->first_op + (wait.late.op - late->ops.items), wait.end});
}

static void add_other_calls(const struct mpi_run *run, const struct mpi_thread *thread)
{
    size_t op = 0;

    for (size_t i = 0; i < thread->calls.count; i++) {
        const struct mpi_call *call = &thread->calls.items[i];

        while (op < thread->ops.count && thread->ops.items[op].call < i)
            op++;
        if ((op == thread->ops.count || thread->ops.items[op].call > i) &&
            call->enter < thread->before_finalize)
            run->waits.places.items[call->place].other_time +=
                time_in_window(run, thread->rank, call->enter, call_leave(thread, call));
    }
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

        if (kind == WAIT_AT_BARRIER || kind == WAIT_AT_NXN || kind == EARLY_REDUCE ||
            (other.thread->rank == late_rank && other.call->enter <= leave &&
             (kind != LATE_RECEIVER || other.call->enter > calls[op->call].enter)))
            return leave;
    }
    if (op > ops)
        return calls[op->call].enter;
    return run->waits.window.begin < waiter.call->enter ? run->waits.window.begin : 0;
}

static void take_samples(struct mpi_run *run, uint32_t index, const struct reservoir *reservoir)
{
    struct cause *cause = &run->waits.causes.items[index];
    double highest = 0;

    EACH (candidate, reservoir->kept) {
        struct op_at waiter = find_op(run, candidate->op), late = find_op(run, candidate->late_op);
        double length = (double)(candidate->end - waiter.call->enter);

        *ARRAY_ADD(run->samples) =
            (struct wait_sample){index,
                                 waiter.thread->location,
                                 late.thread->location,
                                 last_meeting(run, waiter, late.thread->rank),
                                 waiter.call->enter,
                                 candidate->end,
                                 fmax(length, reservoir->threshold) / length};
        if (candidate->priority > highest) {
            highest = candidate->priority;
            cause->late_place = late.call->place;
        }
    }
}

static int by_time(const void *left, const void *right)
{
    const struct wait_row *a = left, *b = right;

    return COMPARE(b->time, a->time) ?: COMPARE(a->rank, b->rank) ?: COMPARE(a->place, b->place) ?:
           COMPARE(a->kind, b->kind);
}

void sum_waits(struct mpi_run *run)
{
    struct waits *waits = &run->waits;
    struct wait_totals totals = {
        .run = run, .latency = (uint64_t)(LATENCY_SECONDS * (double)run->trace->ticks_per_second)};

    EACH (thread, run->threads) {
        const struct op *ops = thread->ops.items;

        if (!run->trace->processes.items[thread->rank].selected)
            continue;
        add_other_calls(run, thread);
        for (size_t first = 0, end = 1; end <= thread->ops.count; end++)
            if (end == thread->ops.count || ops[end].call != ops[first].call) {
                add_call(&totals, thread, first, end);
                first = end;
            }
    }
    EACH (share, totals.share_times) {
        struct wait_row *row = &waits->rows.items[share->row];

        if (share->time > row->cause_time) {
            row->cause = share->cause;
            row->cause_time = share->time;
        }
    }
    for (uint32_t i = 0; i < totals.reservoirs.count; i++) {
        take_samples(run, i, &totals.reservoirs.items[i]);
        free(totals.reservoirs.items[i].kept.items);
    }
    keep_longest(&totals);
    SORT(waits->singles, by_location_and_time);
    SORT(waits->rows, by_time);
    map_free(&totals.rows);
    map_free(&totals.causes);
    map_free(&totals.shares);
    free(totals.reservoirs.items);
    free(totals.share_times.items);
}
