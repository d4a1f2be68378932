/* Sums the calls' waits by rank, place and cause. */
#include "tools/tprof/diagnosis/waits/reservoir.h"

/* The part of a row's time that one cause has. */
struct cause_share {
    uint32_t row, cause;
    uint64_t time;
};

struct wait_totals {
    struct mpi_run *run;
    uint64_t latency, shortest_single;
    struct map causes;
    ARRAY(struct reservoir) reservoirs; /* for each cause */
    /* These are of one rank at a time, since all ranks together have a share for each pair. */
    struct map rows, shares;
    size_t first_row;
    ARRAY(struct cause_share) share_times;
};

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
    uint32_t index =
        totals->first_row + map_number(&totals->rows, key_of(one.kind, one.place, one.rank));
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
    uint64_t time = trace_event_time_in_view(run->trace, thread->rank, call->enter, wait.end);
    uint64_t whole =
        trace_event_time_in_view(run->trace, thread->rank, call->enter, call_leave(thread, call));
    bool is_tiny = true;

    /* MPI_Finalize may find that a freed receive has ended. */
    if (call->enter == thread->before_finalize && is_finalize(run, call))
        return;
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

    add_to_row(totals, (struct wait_row){wait.kind, call->place, thread->rank, .time = time,
                                         .cause = cause});
    add_single(totals, (struct single_wait){call->enter, wait.end, thread->location, late->location,
                                            wait.kind});
    reservoir_offer(&totals->reservoirs.items[cause], thread->first_op + first,
                    late->first_op + (wait.late.op - late->ops.items), time, wait.end);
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

/* Gives each of the rank's rows its largest cause. */
static void end_rank(struct wait_totals *totals)
{
    struct waits *waits = &totals->run->waits;

    EACH (share, totals->share_times) {
        struct wait_row *row = &waits->rows.items[share->row];

        if (share->time > row->cause_time) {
            row->cause = share->cause;
            row->cause_time = share->time;
        }
    }
    totals->share_times.count = 0;
    totals->first_row = waits->rows.count;
    map_free(&totals->rows);
    map_free(&totals->shares);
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

        if (thread > run->threads.items && thread[-1].rank != thread->rank)
            end_rank(&totals);
        if (!run->trace->processes.items[thread->rank].selected)
            continue;
        add_other_calls(run, thread);
        for (size_t first = 0, end = 1; end <= thread->ops.count; end++)
            if (end == thread->ops.count || ops[end].call != ops[first].call) {
                add_call(&totals, thread, first, end);
                first = end;
            }
    }
    end_rank(&totals);
    for (uint32_t i = 0; i < totals.reservoirs.count; i++)
        reservoir_take(run, i, &totals.reservoirs.items[i]);
    keep_longest(&totals);
    SORT(waits->singles, by_location_and_time);
    SORT(waits->rows, by_time);
    map_free(&totals.causes);
    free(totals.reservoirs.items);
    free(totals.share_times.items);
}
