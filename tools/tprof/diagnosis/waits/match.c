/* Pairs sends with receives, in posting order for each communicator, sender, receiver and tag, and
 * collectives by their order on the communicator.
 *
 * After a run's death the pairs so far are right. After a pause, or lost events, the order cannot
 * be trusted, so there a channel is paired only if both sides count the same. */
#include "tools/tprof/diagnosis/waits/calls.h"
#include "tools/tprof/reader/gaps.h"

struct numbers {
    uint32_t *items;
    size_t count, capacity;
};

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
        last.op->kind = OP_RECV_DONE;
    } else if (end->kind == EVENT_ISEND_COMPLETE && first.op->kind == OP_ISEND) {
        last.op->kind = OP_SEND_DONE;
    } else {
        first.op->kind = OP_VOID;
    }
    last.op->link = start->op;
}

/* Joins the requests that one thread starts and another completes. */
static void pair_requests(struct mpi_run *run)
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

static int by_posting(const void *left, const void *right, void *run)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;

    return COMPARE(find_op(run, a).call->enter, find_op(run, b).call->enter) ?: COMPARE(a, b);
}

/* The sends that wait on one channel for their receives. */
struct queue {
    uint32_t first, last; /* places in the list of sends */
    int64_t surplus;      /* of sends over receives */
};

/* The messages to one rank. */
struct inbox {
    struct mpi_run *run;
    bool is_threaded, has_holes;
    struct map peers, channels;
    ARRAY(struct queue) queues;
    struct numbers receives, next;
};

static uint32_t queue_of(struct inbox *inbox, const struct channel *channel, uint32_t sender)
{
    uint32_t peer = map_number(&inbox->peers, map_key(channel->comm, sender));
    uint32_t index = map_number(&inbox->channels, map_key(peer, channel->tag));

    if (index == inbox->queues.count)
        *ARRAY_ADD(inbox->queues) = (struct queue){NONE, NONE, 0};
    return index;
}

static void queue_sends(struct inbox *inbox, const struct numbers *sends)
{
    ARRAY_RESERVE(inbox->next, sends->count);
    for (uint32_t i = 0; i < sends->count; i++) {
        struct op_at at = find_op(inbox->run, sends->items[i]);
        uint32_t index = queue_of(inbox, &at.thread->channels.items[at.op->link], at.thread->rank);
        struct queue *queue = &inbox->queues.items[index];

        *(queue->last != NONE ? &inbox->next.items[queue->last] : &queue->first) = i;
        queue->last = i;
        queue->surplus++;
        inbox->next.items[i] = at.op->link = NONE;
    }
}

static void match_inbox(struct inbox *inbox, struct numbers *sends)
{
    struct mpi_run *run = inbox->run;
    size_t pairs = 0;

    if (inbox->is_threaded) {
        SORT_WITH(*sends, by_posting, run);
        SORT_WITH(inbox->receives, by_posting, run);
    }
    queue_sends(inbox, sends);
    EACH (number, inbox->receives) {
        struct op_at at = find_op(run, *number);
        const struct channel *channel = &at.thread->channels.items[at.op->link];

        at.op->link = queue_of(inbox, channel, channel->peer);
        inbox->queues.items[at.op->link].surplus--;
    }
    EACH (number, inbox->receives) {
        struct op *receive = find_op(run, *number).op;
        struct queue *queue = &inbox->queues.items[receive->link];

        receive->link = NONE;
        if (queue->first >= sends->count || (inbox->has_holes && queue->surplus != 0))
            continue;
        receive->link = sends->items[queue->first];
        find_op(run, receive->link).op->link = *number;
        queue->first = inbox->next.items[queue->first];
        pairs++;
    }
    /* A send may end unreceived in a whole run too, but a receive always had its send. */
    run->waits.unmatched += inbox->receives.count - pairs;
    inbox->receives.count = inbox->queues.count = 0;
    map_free(&inbox->peers);
    map_free(&inbox->channels);
}

/* For each rank, the sends to it. */
static struct numbers *sort_sends(struct mpi_run *run)
{
    struct numbers *sends = xcalloc(run->trace->rank_count, sizeof *sends);

    EACH (thread, run->threads)
        EACH (op, thread->ops) {
            if (op->kind != OP_SEND && op->kind != OP_ISEND)
                continue;

            uint32_t peer = thread->channels.items[op->link].peer;

            if (peer != NONE)
                *ARRAY_ADD(sends[peer]) = thread->first_op + (op - thread->ops.items);
            else
                op->link = NONE;
        }
    return sends;
}

/* Adds the ops of a rank's threads that `wanted` picks, and moves `*next` past those threads. */
static void gather(const struct mpi_run *run, size_t *next, uint32_t rank, struct numbers *numbers,
                   bool (*wanted)(const struct op *))
{
    for (; *next < run->threads.count && run->threads.items[*next].rank == rank; ++*next) {
        const struct mpi_thread *thread = &run->threads.items[*next];

        for (uint32_t i = 0; i < thread->ops.count; i++)
            if (wanted(&thread->ops.items[i]))
                *ARRAY_ADD(*numbers) = thread->first_op + i;
    }
}

static bool is_receive(const struct op *op)
{
    return (op->kind == OP_RECV || op->kind == OP_IRECV) && op->link != NONE;
}

static void match_messages(struct mpi_run *run, bool is_threaded, bool has_holes)
{
    struct inbox inbox = {.run = run, .is_threaded = is_threaded, .has_holes = has_holes};
    struct numbers *sends = sort_sends(run);
    size_t next = 0;

    for (uint32_t rank = 0; rank < run->trace->rank_count; rank++) {
        gather(run, &next, rank, &inbox.receives, is_receive);
        match_inbox(&inbox, &sends[rank]);
        free(sends[rank].items);
    }
    free(sends);
    free(inbox.queues.items);
    free(inbox.receives.items);
    free(inbox.next.items);
}

/* The collectives of one communicator. */
struct comm_collectives {
    struct numbers instances;
    uint32_t rank, made; /* the rank that is being added, and its count so far */
};

/* What the members of an instance must agree on. It is needed only while they are matched. */
struct agreement {
    uint64_t latest;
    uint8_t op;
    bool broken;
};

static void join_instance(struct mpi_run *run, struct instance *instance,
                          struct agreement *agreement, uint32_t number)
{
    struct op_at at = find_op(run, number);
    const struct channel *channel = &at.thread->channels.items[at.op->link];
    /* On an inter-communicator, the rest of the root's own group takes no part. */
    bool is_idle = at.op->kind >= OP_BROADCAST_ROOT && channel->peer == NONE;

    agreement->broken |= instance->members++ > 0 && agreement->op != channel->tag;
    agreement->op = channel->tag;
    if (!is_idle && (instance->latest == NONE || at.call->enter > agreement->latest)) {
        instance->latest = number;
        agreement->latest = at.call->enter;
    }
    if (at.op->kind == OP_BROADCAST_ROOT || at.op->kind == OP_REDUCE_ROOT)
        instance->root = number;
    if (is_idle)
        at.op->kind = OP_IDLE_MEMBER;
}

static void check_collectives(struct mpi_run *run, const struct comm_collectives *of_comm,
                              const struct comm *comm, const struct agreement *agreements,
                              bool has_holes)
{
    uint32_t size = comm->group->size + (comm->other != NULL ? comm->other->size : 0);
    bool uneven = false;

    EACH (index, of_comm->instances)
        uneven |= run->instances.items[*index].members != size || agreements[*index].broken;
    EACH (index, of_comm->instances) {
        struct instance *instance = &run->instances.items[*index];

        if (instance->members != size || agreements[*index].broken || (has_holes && uneven) ||
            instance->latest == NONE) {
            instance->members = 0;
            run->waits.unmatched++;
        }
    }
}

static void match_collectives(struct mpi_run *run, bool is_threaded, bool has_holes)
{
    struct comm_collectives *all = xcalloc(run->trace->comms.count, sizeof *all);
    ARRAY(struct agreement) agreements = {0};
    struct numbers ops = {0};
    size_t next = 0;

    ARRAY_RESERVE(agreements, 1);
    for (uint32_t rank = 0; rank < run->trace->rank_count; rank++, ops.count = 0) {
        gather(run, &next, rank, &ops, is_collective);
        if (is_threaded)
            SORT_WITH(ops, by_posting, run);
        EACH (number, ops) {
            struct op_at at = find_op(run, *number);
            struct comm_collectives *of_comm = &all[at.thread->channels.items[at.op->link].comm];

            of_comm->made = of_comm->rank == rank ? of_comm->made : 0;
            of_comm->rank = rank;
            if (of_comm->made == of_comm->instances.count) {
                *ARRAY_ADD(of_comm->instances) = run->instances.count;
                *ARRAY_ADD(run->instances) = (struct instance){NONE, NONE, 0};
                ARRAY_RESERVE(agreements, run->instances.count);
            }

            uint32_t index = of_comm->instances.items[of_comm->made++];

            join_instance(run, &run->instances.items[index], &agreements.items[index], *number);
            at.op->link = index;
        }
    }
    for (size_t i = 0; i < run->trace->comms.count; i++) {
        check_collectives(run, &all[i], &run->trace->comms.items[i], agreements.items, has_holes);
        free(all[i].instances.items);
    }
    free(all);
    free(ops.items);
    free(agreements.items);
}

void match_ops(struct mpi_run *run)
{
    bool has_holes = (gaps_of_ranks(run->trace) & (GAP_PAUSED | GAP_LOST)) != 0;
    bool is_threaded = false;

    for (size_t i = 1; i < run->threads.count; i++)
        is_threaded |= run->threads.items[i].rank == run->threads.items[i - 1].rank;
    pair_requests(run);
    match_messages(run, is_threaded, has_holes);
    match_collectives(run, is_threaded, has_holes);
}

void visit_matches(const struct mpi_run *run)
{
    EACH (thread, run->threads)
        EACH (op, thread->ops) {
            uint32_t partner =
                op->kind == OP_RECV || op->kind == OP_RECV_DONE ? partner_of(run, op) : NONE;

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
