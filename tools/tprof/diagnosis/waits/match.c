/* Runs the steps that pair the ops, and keeps the order that they share. */
#include "tools/tprof/diagnosis/waits/match.h"

#include "tools/tprof/reader/gaps.h"

void gather_ops(const struct mpi_run *run, size_t *next, uint32_t rank, struct numbers *numbers,
                bool (*wanted)(const struct op *))
{
    for (; *next < run->threads.count && run->threads.items[*next].rank == rank; ++*next) {
        const struct mpi_thread *thread = &run->threads.items[*next];

        for (uint32_t i = 0; i < thread->ops.count; i++)
            if (wanted(&thread->ops.items[i]))
                *ARRAY_ADD(*numbers) = thread->first_op + i;
    }
}

static int by_posting(const void *left, const void *right, void *run)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;

    return COMPARE(find_op(run, a).call->enter, find_op(run, b).call->enter) ?: COMPARE(a, b);
}

void sort_by_posting(const struct matcher *matcher, struct numbers *numbers)
{
    if (matcher->is_threaded)
        SORT_WITH(*numbers, by_posting, matcher->run);
}

static uint64_t range_key(const struct hole *hole)
{
    if (hole->kind == SPOOL_UNRECORDED_SENDS || hole->kind == SPOOL_DOUBTFUL_SENDS)
        return map_key(SPOOL_UNRECORDED_SENDS, hole->channel.peer);
    return map_key(hole->kind == SPOOL_OPEN_RECEIVE ? SPOOL_UNRECORDED_RECEIVES : hole->kind,
                   hole->rank);
}

static int by_range_and_posting(const void *left, const void *right, void *context)
{
    const struct matcher *matcher = context;
    const struct hole *a = left, *b = right;

    return COMPARE(range_key(a), range_key(b))
               ?: (matcher->is_threaded ? COMPARE(a->time, b->time) : 0) ?: COMPARE(a->op, b->op)
               ?: COMPARE(a->time, b->time) ?: COMPARE(b->is_restart, a->is_restart);
}

/* The first hole whose range_key is not below `key`. */
static const struct hole *first_hole(const struct mpi_run *run, uint64_t key)
{
    size_t low = 0, high = run->holes.count;

    while (low < high) {
        size_t middle = (low + high) / 2;

        if (range_key(&run->holes.items[middle]) < key)
            low = middle + 1;
        else
            high = middle;
    }
    return run->holes.items + low;
}

struct hole_range holes_of(const struct matcher *matcher, enum spool_unrecorded_kind kind,
                           uint32_t rank)
{
    return (struct hole_range){first_hole(matcher->run, map_key(kind, rank)),
                               first_hole(matcher->run, map_key(kind, rank) + 1)};
}

const struct hole *hole_before(const struct matcher *matcher, struct hole_range *holes,
                               uint32_t number)
{
    if (holes->next == holes->end)
        return NULL;

    int by_time = matcher->is_threaded
                      ? COMPARE(holes->next->time, find_op(matcher->run, number).call->enter)
                      : 0;

    return (by_time ?: COMPARE(holes->next->op, number)) <= 0 ? holes->next++ : NULL;
}

bool has_order_at(const struct matcher *matcher, uint32_t rank, uint64_t time)
{
    const struct rank_order *order = &matcher->ranks[rank];

    if (!order->has_shared_order)
        return true;
    EACH (span, order->shared)
        if (time <= span->end)
            return time >= span->begin;
    return false;
}

static void narrow(struct spans *spans, struct stretches stretches)
{
    struct spans both = {0};

    EACH (span, *spans)
        EACH (stretch, stretches) {
            struct span common = overlap(*span, (struct span){stretch->begin, stretch->end});

            if (common.begin < common.end)
                *ARRAY_ADD(both) = common;
        }
    free(spans->items);
    *spans = both;
}

static void find_shared_orders(const struct mpi_run *run, struct rank_order *ranks)
{
    uint32_t previous = NONE;

    EACH (thread, run->threads) {
        struct stretches own = location_stretches(run->trace, thread->location);
        struct rank_order *order = &ranks[thread->rank];

        if (own.count == 0 || (thread->ops.count == 0 && !thread->has_holes))
            continue;
        order->has_shared_order = thread->rank == previous;
        if (thread->rank != previous)
            *ARRAY_ADD(order->shared) = (struct span){0, UINT64_MAX};
        narrow(&order->shared, own);
        previous = thread->rank;
    }
}

static struct rank_order *rank_orders(const struct mpi_run *run)
{
    const struct trace *trace = run->trace;
    struct rank_order *ranks = xcalloc(trace->rank_count, sizeof *ranks);

    for (uint32_t rank = 0; rank < trace->rank_count; rank++) {
        const struct process *process = &trace->processes.items[rank];
        unsigned gaps = gaps_of_process(trace, process);

        ranks[rank].is_cut = (gaps & (GAPS_THAT_CUT | GAP_UNRECORDED)) != 0;
        if (gaps & (GAP_PAUSED | GAP_LOST | GAP_MESSAGES_MISSING) &&
            property_text(&process->properties, PROPERTY_COUNTS_UNRECORDED) == NULL)
            ranks[rank].order = ORDER_UNCOUNTED;
        if (gaps & GAP_CLOCK_APART)
            ranks[rank].order = ORDER_UNKNOWN;
    }
    EACH (hole, run->holes)
        if (hole->kind == SPOOL_LOST_COUNT)
            ranks[hole->rank].order = ORDER_UNKNOWN;
    find_shared_orders(run, ranks);
    return ranks;
}

void match_ops(struct mpi_run *run)
{
    struct matcher matcher = {.run = run, .ranks = rank_orders(run)};

    for (size_t i = 1; i < run->threads.count; i++)
        matcher.is_threaded |= run->threads.items[i].rank == run->threads.items[i - 1].rank;
    ARRAY_RESERVE(run->holes, 1);
    pair_requests(run);
    SORT_WITH(run->holes, by_range_and_posting, &matcher);
    match_messages(&matcher);
    match_collectives(&matcher);
    for (uint32_t rank = 0; rank < run->trace->rank_count; rank++)
        free(matcher.ranks[rank].shared.items);
    free(matcher.ranks);
    EACH (thread, run->threads) {
        free(thread->channels.items);
        thread->channels = (__typeof__(thread->channels)){0};
    }
}

void visit_matches(const struct mpi_run *run)
{
    EACH (thread, run->threads)
        EACH (op, thread->ops) {
            uint32_t partner =
                op->kind == OP_RECV || op->kind == OP_RECV_DONE || op->kind == OP_FREED_DONE
                    ? partner_of(run, op)
                    : NONE;

            if (partner == NONE)
                continue;

            struct op_at send = find_op(run, partner);

            run->visit(run->visit_context,
                       &(struct message_arrow){send.thread->location, thread->location,
                                               send.call->enter,
                                               call_leave(thread, &thread->calls.items[op->call]),
                                               thread->bytes.items[op - thread->ops.items]});
        }
}
