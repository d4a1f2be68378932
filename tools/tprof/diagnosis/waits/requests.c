/* Finds the ends of the requests that did not end on their own threads. */
#include "tools/tprof/diagnosis/waits/match.h"

static int by_request_and_time(const void *left, const void *right)
{
    const struct unpaired_request *a = left, *b = right;

    return COMPARE(a->rank, b->rank) ?: COMPARE(a->request, b->request) ?:
           COMPARE(a->time, b->time) ?: COMPARE(b->kind == EVENT_ISEND, a->kind == EVENT_ISEND);
}

static void set_channel(struct op_at at, struct channel channel)
{
    at.op->link = at.thread->channels.count;
    *ARRAY_ADD(at.thread->channels) = channel;
}

static void pair_request(struct mpi_run *run, const struct unpaired_request *start,
                         const struct unpaired_request *end)
{
    struct op_at first = find_op(run, start->op), last = find_op(run, end->op);

    if (end->kind == EVENT_IRECV && first.op->kind == OP_IRECV) {
        set_channel(first, end->channel);
        last.op->kind = last.op->kind == OP_FREED_DONE ? OP_FREED_DONE : OP_RECV_DONE;
    } else if (end->kind == EVENT_ISEND_COMPLETE && first.op->kind == OP_ISEND) {
        last.op->kind = OP_SEND_DONE;
    } else {
        first.op->kind = last.op->kind = OP_VOID;
    }
    last.op->link = start->op;
}

static void join_threads(struct mpi_run *run)
{
    SORT(run->unpaired, by_request_and_time);
    EACH (end, run->unpaired) {
        const struct unpaired_request *start = end > run->unpaired.items ? end - 1 : NULL;

        if (end->kind == EVENT_ISEND)
            continue;
        if (start != NULL && start->kind == EVENT_ISEND && start->rank == end->rank &&
            start->request == end->request) {
            pair_request(run, start, end);
        } else if (end->kind == EVENT_IRECV) {
            /* Its start was not recorded, so it counts as posted here. */
            struct op_at at = find_op(run, end->op);

            at.op->kind = OP_RECV;
            set_channel(at, end->channel);
        }
    }
}

static bool is_open_receive(const struct op *op)
{
    return op->kind == OP_IRECV && op->link == NONE;
}

static void put_hole_at(const struct mpi_run *run, struct hole *hole, uint32_t op)
{
    hole->op = op;
    hole->location = find_op(run, op).thread->location;
    hole->time = find_op(run, op).call->enter;
}

/* A request's open receive comes before its end. */
static int by_request_and_kind(const void *left, const void *right)
{
    const struct hole *a = left, *b = right;

    return COMPARE(a->rank, b->rank) ?: COMPARE(a->request, b->request) ?:
           COMPARE(a->kind, b->kind) ?: COMPARE(a->op, b->op);
}

/* Returns the op that started the request of `hole`, or NONE. `*next` walks the unpaired ones. */
static uint32_t start_of(const struct mpi_run *run, const struct hole *hole, size_t *next)
{
    for (; *next < run->unpaired.count; ++*next) {
        const struct unpaired_request *start = &run->unpaired.items[*next];
        int order = COMPARE(start->rank, hole->rank) ?: COMPARE(start->request, hole->request);

        if (order > 0)
            break;
        if (order == 0 && start->kind == EVENT_ISEND)
            return start->op;
    }
    return NONE;
}

/* Turns `hole`, which is the last word on its request, into what the request leaves at the place of
 * its posting. `first` is the request's first hole. Returns false if it leaves nothing. */
static bool settle(const struct mpi_run *run, struct hole *hole, const struct hole *first,
                   uint32_t start)
{
    bool has_ended = hole->kind == SPOOL_ENDED_REQUEST;

    if (start != NONE) {
        struct op *op = find_op(run, start).op;

        if (!has_ended && !is_open_receive(op))
            return false; /* another thread completed it */
        op->kind = OP_VOID;
        op->link = NONE;
        put_hole_at(run, hole, start);
    } else {
        hole->op = first->op;
        hole->time = first->time;
    }
    if (has_ended)
        hole->kind = SPOOL_UNRECORDED_RECEIVES;
    return !has_ended || hole->count > 0;
}

static void settle_holes(struct mpi_run *run)
{
    struct hole *holes = run->holes.items;
    size_t kept = 0, next_start = 0;

    SORT(run->holes, by_request_and_kind);
    for (size_t first = 0, last = 0; first < run->holes.count; first = ++last) {
        while (holes[first].request != 0 && last + 1 < run->holes.count &&
               holes[last + 1].rank == holes[first].rank &&
               holes[last + 1].request == holes[first].request)
            last++;

        struct hole hole = holes[last];

        if (hole.request == 0 ||
            settle(run, &hole, &holes[first], start_of(run, &hole, &next_start)))
            holes[kept++] = hole;
    }
    run->holes.count = kept;
}

/* A receive of which the trace says nothing more may have taken any message. */
static void open_silent_receives(struct mpi_run *run)
{
    EACH (start, run->unpaired) {
        struct hole hole = {
            .rank = start->rank, .kind = SPOOL_OPEN_RECEIVE, .channel = {NONE, NONE, NONE}};

        if (start->kind != EVENT_ISEND || !is_open_receive(find_op(run, start->op).op))
            continue;
        put_hole_at(run, &hole, start->op);
        *ARRAY_ADD(run->holes) = hole;
    }
}

void pair_requests(struct mpi_run *run)
{
    join_threads(run);
    settle_holes(run);
    open_silent_receives(run);
}
