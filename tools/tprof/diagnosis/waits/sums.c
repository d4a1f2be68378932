#include "tools/tprof/diagnosis/waits/sums.h"

#include "tools/tprof/diagnosis/waits/reservoir.h"
#include "tools/tprof/reader/gaps.h"

/* The part of a row's time that one cause has. */
struct cause_share {
    uint32_t row, cause;
    uint64_t time;
};

struct wait_totals {
    struct mpi_run *run;
    uint64_t latency, shortest_single;
    struct map causes;        /* their indexes, by key_of */
    struct map unseen_places; /* numbers those keys for the next */
    struct map unseen_causes; /* their indexes, by that number and the path that is blamed */
    ARRAY(struct reservoir) reservoirs; /* for each cause */
    /* These are of one rank at a time, since all ranks together have a share for each pair. */
    struct map rows, shares;
    uint32_t rank;
    size_t ended_calls; /* of the thread that is being summed */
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

/* Adds the times of `one` to the cause that `key` has in `index`, or makes it that cause. */
static uint32_t add_to_cause(struct wait_totals *totals, struct map *index, uint64_t key,
                             struct cause one)
{
    struct waits *waits = &totals->run->waits;
    uint32_t found = map_get(index, key);

    if (found == NONE) {
        map_set(index, key, waits->causes.count);
        *ARRAY_ADD(waits->causes) = one;
        *ARRAY_ADD(totals->reservoirs) = (struct reservoir){0};
        return waits->causes.count - 1;
    }

    struct cause *cause = &waits->causes.items[found];

    cause->time += one.time;
    cause->latency_time += one.latency_time;
    cause->explained += (one.explained - cause->explained) * (double)one.time / (double)cause->time;
    return found;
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

    row->count += one.count;
    row->time += one.time;
    row->longest = one.longest > row->longest ? one.longest : row->longest;
    totals->share_times.items[share].time += one.time;
    waits->wait_time[one.rank] += one.time;
}

static struct call_weight weight_of(const struct call_weight *weights, uint32_t call)
{
    return weights != NULL ? weights[call] : (struct call_weight){1, 1, 1};
}

static void add_wait(struct wait_totals *totals, const struct mpi_thread *thread, size_t first,
                     const struct wait *wait, struct call_weight weight, bool is_latency)
{
    const struct mpi_call *call = &thread->calls.items[thread->ops.items[first].call];
    const struct mpi_thread *late = wait->late.thread;
    uint64_t own = event_time_in_view(totals->run, thread->rank, call->enter, wait->end);
    uint64_t time = scaled(own, weight.wait);

    add_single(totals, (struct single_wait){call->enter, wait->end, thread->location,
                                            late->location, wait->kind});
    if (time == 0)
        return;

    uint32_t cause =
        add_to_cause(totals, &totals->causes, key_of(wait->kind, call->place, late->rank),
                     (struct cause){wait->kind, call->place, late->rank, wait->late.call->place,
                                    NONE, NONE, 0, time, is_latency ? time : 0, .is_cut = false});

    totals->run->notes[thread->location].file_wait += call->is_file ? (double)time : 0;
    add_to_row(totals, (struct wait_row){wait->kind, call->place, thread->rank, weight.calls, time,
                                         own, .cause = cause});
    reservoir_offer(&totals->reservoirs.items[cause], thread->first_op + first,
                    late->first_op + (wait->late.op - late->ops.items), own, wait->end,
                    weight.wait);
}

static bool starts_transfer(const struct mpi_run *run, const struct op *op)
{
    if (op->kind == OP_SYNC)
        return run->syncs.items[op->link].moves_data &&
               run->syncs.items[op->link].type != SYNC_DONE;
    return op->kind == OP_SEND || op->kind == OP_ISEND || is_collective(op);
}

static void add_call(struct wait_totals *totals, const struct mpi_thread *thread, size_t first,
                     size_t end, struct call_weight weight)
{
    struct mpi_run *run = totals->run;
    const struct mpi_call *call = &thread->calls.items[thread->ops.items[first].call];
    struct wait wait = wait_of(run, thread, first, end);
    uint64_t time = event_time_in_view(run, thread->rank, call->enter, wait.end);
    uint64_t whole = event_time_in_view(run, thread->rank, call->enter, call_leave(thread, call));
    uint64_t rest = scaled(whole - time, weight.rest);
    bool is_tiny = true, moves_data = false;

    /* MPI_Finalize may find that a freed receive has ended. */
    if (whole == 0 || is_finalize(run, thread, call))
        return;

    struct place *place = &run->waits.places.items[call->place];

    for (const struct op *op = &thread->ops.items[first]; op < &thread->ops.items[end]; op++) {
        is_tiny &= op->is_tiny;
        moves_data |= op->kind != OP_SYNC || run->syncs.items[op->link].moves_data;
        if (op->is_tiny && starts_transfer(run, op))
            place->tiny_messages += weight.calls;
    }

    bool is_latency = is_tiny && wait.end - call->enter < totals->latency;

    /* Without its end and its partners, nothing tells how much of a call is waiting. */
    if (thread->ops.items[first].call >= totals->ended_calls ||
        !has_partners(run, thread, first, end))
        rest = 0;
    place->calls += weight.calls;
    if (thread->ops.items[first].kind == OP_BARRIER)
        place->other_time += rest;
    else if (!call->is_file)
        *(is_tiny      ? &place->tiny_time
          : moves_data ? &place->transfer_time
                       : &place->other_time) += rest + (is_latency ? scaled(time, weight.wait) : 0);
    if (time > 0 && wait.late.thread != NULL)
        add_wait(totals, thread, first, &wait, weight, is_latency);
    /* In a view that lies in a window, a call's partner may lie beyond it. */
    if (run->is_summed && !run->waits.is_estimated)
        run->waits.unmatched += !has_partners(run, thread, first, end);
}

/* Where a recording is cut, its last call may be open, and its last polls have not succeeded. */
static size_t count_ended_calls(const struct mpi_run *run, const struct mpi_thread *thread)
{
    const struct trace *trace = run->trace;
    size_t count = thread->calls.count;

    if (count == 0 ||
        !(gaps_of_process(trace, &trace->processes.items[thread->rank]) & GAPS_THAT_CUT))
        return count;
    if (call_leave(thread, &thread->calls.items[count - 1]) >=
        trace->locations.items[thread->location].found.last)
        count--;
    for (; count > 0; count--) {
        const struct place *place = &run->waits.places.items[thread->calls.items[count - 1].place];

        if (!(run->roles[place_function(trace, place)].flags & (ROLE_POLL | ROLE_CLOCK)))
            break;
    }
    return count;
}

static void add_other_calls(const struct mpi_run *run, const struct mpi_thread *thread,
                            size_t ended_calls, const struct call_weight *weights)
{
    size_t op = 0;

    for (size_t i = 0; i < ended_calls; i++) {
        const struct mpi_call *call = &thread->calls.items[i];

        while (op < thread->ops.count && thread->ops.items[op].call < i)
            op++;
        if ((op < thread->ops.count && thread->ops.items[op].call == i) ||
            call->enter >= thread->before_finalize || call->is_file)
            continue;

        struct place *place = &run->waits.places.items[call->place];
        uint64_t time = time_in_window(run, thread->rank, call->enter, call_leave(thread, call));

        place->other_time += scaled(time, weight_of(weights, i).rest);
        place->calls += time > 0 ? weight_of(weights, i).calls : 0;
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

static void reach_rank(struct wait_totals *totals, uint32_t rank)
{
    if (rank != totals->rank)
        end_rank(totals);
    totals->rank = rank;
}

struct wait_totals *begin_sums(struct mpi_run *run)
{
    struct wait_totals *totals = xcalloc(1, sizeof *totals);

    totals->run = run;
    totals->latency = (uint64_t)(LATENCY_SECONDS * (double)run->trace->ticks_per_second);
    return totals;
}

void sum_thread(struct wait_totals *totals, const struct mpi_thread *thread,
                const struct call_weight *weights)
{
    const struct op *ops = thread->ops.items;

    if (!totals->run->trace->processes.items[thread->rank].selected)
        return;
    reach_rank(totals, thread->rank);
    totals->ended_calls = count_ended_calls(totals->run, thread);
    add_other_calls(totals->run, thread, totals->ended_calls, weights);
    for (size_t first = 0, end = 1; end <= thread->ops.count; end++)
        if (end == thread->ops.count || ops[end].call != ops[first].call) {
            add_call(totals, thread, first, end, weight_of(weights, ops[first].call));
            first = end;
        }
}

void add_unseen_waits(struct wait_totals *totals, struct wait_row row, struct cause cause)
{
    uint32_t number = map_number(&totals->unseen_places, key_of(row.kind, row.place, cause.rank));

    reach_rank(totals, row.rank);
    cause.kind = row.kind;
    cause.place = row.place;
    cause.late_place = NONE;
    row.time = cause.time;
    row.cause = add_to_cause(totals, &totals->unseen_causes, map_key(number, cause.path), cause);
    add_to_row(totals, row);
}

/* Unseen waits are taken to be for the call that the same rank reached late in a window. In a
 * collective, that is most often the same call. */
static void guess_late_places(const struct wait_totals *totals)
{
    struct waits *waits = &totals->run->waits;

    EACH (cause, waits->causes) {
        uint32_t seen = map_get(&totals->causes, key_of(cause->kind, cause->place, cause->rank));

        if (seen != NONE)
            cause->late_place = waits->causes.items[seen].late_place;
        else if (is_collective_wait(cause->kind))
            cause->late_place = cause->place;
    }
}

void end_sums(struct wait_totals *totals)
{
    struct waits *waits = &totals->run->waits;

    end_rank(totals);
    for (uint32_t i = 0; i < totals->reservoirs.count; i++)
        reservoir_take(totals->run, i, &totals->reservoirs.items[i]);
    guess_late_places(totals);
    keep_longest(totals);
    /* Unseen waits count where their calls end, which may be outside the view. */
    EACH (row, waits->rows) {
        row->count = row->count ?: 1;
        row->longest =
            row->longest > row->time / row->count ? row->longest : row->time / row->count;
        row->longest = row->longest < row->time ? row->longest : row->time;
    }
    SORT(waits->singles, by_location_and_time);
    SORT(waits->rows, by_time);
    map_free(&totals->causes);
    map_free(&totals->unseen_places);
    map_free(&totals->unseen_causes);
    free(totals->reservoirs.items);
    free(totals->share_times.items);
    free(totals);
}
