/* Pairs the n-th receive that is posted for a communicator, sender, receiver and tag with the n-th
 * send. */
#include "tools/tprof/diagnosis/waits/match.h"

/* One channel to the inbox's rank. */
struct queue {
    uint32_t first, last;    /* its sends that are still unpaired, as places in the inbox */
    uint64_t sent, received; /* how many it has in all, holes included */
    uint64_t taken;          /* by the receives so far */
    bool is_doubtful;        /* one of its sends may have been cancelled */
    bool is_wanted;          /* by an open receive so far, for which it may have wildcards */
    struct channel channel;  /* `peer` is the sender */
};

struct queued_send {
    uint32_t next; /* on its channel, or NONE */
    uint64_t turn; /* how many came before it there */
};

/* The messages to one rank. */
struct inbox {
    const struct matcher *matcher;
    uint32_t rank;
    bool has_open_receive;
    struct map peers, channels;
    ARRAY(struct queue) queues;
    ARRAY(struct queued_send) queued;
    struct numbers sends, receives;
};

static struct queue *queue_of(struct inbox *inbox, struct channel channel, uint32_t sender)
{
    uint32_t peer = map_number(&inbox->peers, map_key(channel.comm, sender));
    uint32_t index = map_number(&inbox->channels, map_key(peer, channel.tag));

    if (index == inbox->queues.count)
        *ARRAY_ADD(inbox->queues) =
            (struct queue){NONE, NONE, .channel = {channel.comm, sender, channel.tag}};
    return &inbox->queues.items[index];
}

static void queue_hole(struct inbox *inbox, const struct hole *hole)
{
    struct queue *queue = queue_of(inbox, hole->channel, hole->rank);

    if (hole->kind == SPOOL_DOUBTFUL_SENDS)
        queue->is_doubtful = true;
    else
        queue->sent += hole->count;
}

static void queue_sends(struct inbox *inbox)
{
    const struct matcher *matcher = inbox->matcher;
    struct hole_range holes = holes_of(matcher, SPOOL_UNRECORDED_SENDS, inbox->rank);

    ARRAY_RESERVE(inbox->queued, inbox->sends.count);
    for (uint32_t i = 0; i < inbox->sends.count; i++) {
        for (const struct hole *hole; (hole = hole_before(matcher, &holes, inbox->sends.items[i]));)
            queue_hole(inbox, hole);

        struct op_at at = find_op(matcher->run, inbox->sends.items[i]);
        struct queue *queue =
            queue_of(inbox, at.thread->channels.items[at.op->link], at.thread->rank);

        *(queue->last != NONE ? &inbox->queued.items[queue->last].next : &queue->first) = i;
        queue->last = i;
        inbox->queued.items[i] = (struct queued_send){NONE, queue->sent++};
        at.op->link = NONE;
    }
    for (; holes.next != holes.end; holes.next++)
        queue_hole(inbox, holes.next);
}

/* Counts the receives of each channel, and links each to its queue. */
static void count_receives(struct inbox *inbox, struct hole_range holes)
{
    EACH (number, inbox->receives) {
        struct op_at at = find_op(inbox->matcher->run, *number);
        struct channel channel = at.thread->channels.items[at.op->link];
        struct queue *queue = queue_of(inbox, channel, channel.peer);

        queue->received++;
        at.op->link = queue - inbox->queues.items;
    }
    for (const struct hole *hole = holes.next; hole != holes.end; hole++)
        if (hole->kind == SPOOL_UNRECORDED_RECEIVES)
            queue_of(inbox, hole->channel, hole->channel.peer)->received += hole->count;
}

static void pass_hole(struct inbox *inbox, const struct hole *hole)
{
    struct queue *queue = queue_of(inbox, hole->channel, hole->channel.peer);

    if (hole->kind == SPOOL_OPEN_RECEIVE)
        queue->is_wanted = inbox->has_open_receive = true;
    else
        queue->taken += hole->count;
}

static bool is_wanted(const struct inbox *inbox, uint32_t comm, uint32_t sender, uint32_t tag)
{
    uint32_t peer = map_get(&inbox->peers, map_key(comm, sender));
    uint32_t index = peer != NONE ? map_get(&inbox->channels, map_key(peer, tag)) : NONE;

    return index != NONE && inbox->queues.items[index].is_wanted;
}

/* Whether an open receive so far could have taken a message from this channel. */
static bool may_be_taken(const struct inbox *inbox, struct channel at)
{
    return inbox->has_open_receive &&
           (is_wanted(inbox, at.comm, at.peer, at.tag) ||
            is_wanted(inbox, at.comm, at.peer, NONE) || is_wanted(inbox, at.comm, NONE, at.tag) ||
            is_wanted(inbox, at.comm, NONE, NONE) || is_wanted(inbox, NONE, NONE, NONE));
}

/* If all of a channel's sends are known, and known receives account for them, then no open receive
 * took one and none was cancelled. For a trace that does not count what it misses, equal numbers
 * are the only sign that it misses nothing here. */
static bool is_order_known(const struct inbox *inbox, const struct queue *queue)
{
    struct rank_order sender = inbox->matcher->ranks[queue->channel.peer];
    enum order own = inbox->matcher->ranks[inbox->rank].order;
    enum order order = sender.order > own ? sender.order : own;
    bool is_even = queue->sent == queue->received;

    if (order == ORDER_UNKNOWN || (order == ORDER_UNCOUNTED && !is_even))
        return false;
    return (is_even && !sender.is_cut) ||
           (!queue->is_doubtful && !may_be_taken(inbox, queue->channel));
}

/* Returns the send for the channel's next receive, or NONE. */
static uint32_t take_send(const struct inbox *inbox, struct queue *queue)
{
    const struct queued_send *queued = inbox->queued.items;
    uint64_t turn = queue->taken++;

    while (queue->first != NONE && queued[queue->first].turn < turn)
        queue->first = queued[queue->first].next;
    if (queue->first == NONE || queued[queue->first].turn != turn || !is_order_known(inbox, queue))
        return NONE;
    return inbox->sends.items[queue->first];
}

static void match_inbox(struct inbox *inbox)
{
    const struct matcher *matcher = inbox->matcher;
    struct hole_range holes = holes_of(matcher, SPOOL_UNRECORDED_RECEIVES, inbox->rank);

    queue_sends(inbox);
    count_receives(inbox, holes);
    EACH (number, inbox->receives) {
        struct op *receive = find_op(matcher->run, *number).op;

        for (const struct hole *hole; (hole = hole_before(matcher, &holes, *number));)
            pass_hole(inbox, hole);
        receive->link = take_send(inbox, &inbox->queues.items[receive->link]);
        /* A send may end unreceived in a whole run too, but a receive always had its send. */
        if (receive->link == NONE)
            matcher->run->waits.unmatched++;
        else
            find_op(matcher->run, receive->link).op->link = *number;
    }
    inbox->queues.count = 0;
    inbox->has_open_receive = false;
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

static bool is_receive(const struct op *op)
{
    return (op->kind == OP_RECV || op->kind == OP_IRECV) && op->link != NONE;
}

void match_messages(const struct matcher *matcher)
{
    struct inbox inbox = {.matcher = matcher};
    struct numbers *sends = sort_sends(matcher->run);
    size_t next = 0;

    for (; inbox.rank < matcher->run->trace->rank_count; inbox.rank++) {
        gather_ops(matcher->run, &next, inbox.rank, &inbox.receives, is_receive);
        inbox.sends = sends[inbox.rank];
        sort_by_posting(matcher, &inbox.sends);
        sort_by_posting(matcher, &inbox.receives);
        if (trace_is_summed(matcher->run->trace))
            match_lanes(matcher, inbox.rank, &inbox.sends, &inbox.receives);
        else
            match_inbox(&inbox);
        inbox.receives.count = 0;
        free(inbox.sends.items);
    }
    free(sends);
    free(inbox.queues.items);
    free(inbox.queued.items);
    free(inbox.receives.items);
}
