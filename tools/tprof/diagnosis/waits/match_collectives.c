/* Joins the n-th collectives of all members of a communicator into one instance. */
#include "tools/tprof/diagnosis/waits/match.h"

#include <string.h>

/* Holes leave turns without an instance, so the turns are kept in blocks that are made on use. */
#define BLOCK_TURNS 16

struct turn_block {
    uint32_t instances[BLOCK_TURNS]; /* NONE where there is none yet */
};

struct comm_progress {
    uint32_t rank;          /* the rank that is being added */
    struct lane_count made; /* by it so far */
    bool is_uncounted, is_uneven;
};

/* What the members of an instance must agree on. It is needed only while they are matched. */
struct agreement {
    uint64_t latest;
    uint32_t comm;
    uint8_t op;
    bool broken;
};

struct collective_matcher {
    const struct matcher *matcher;
    struct comm_progress *comms; /* for each communicator */
    struct lane_parts parts;     /* of the rank that is being added */
    struct map block_index;
    ARRAY(struct turn_block) blocks;
    ARRAY(struct agreement) agreements; /* for each instance */
};

static struct comm_progress *progress_of(struct collective_matcher *state, uint32_t comm,
                                         uint32_t rank)
{
    struct comm_progress *progress = &state->comms[comm];

    progress->made = progress->rank == rank ? progress->made : (struct lane_count){0};
    progress->rank = rank;
    return progress;
}

static uint32_t instance_at(struct collective_matcher *state, uint32_t comm, uint64_t turn)
{
    struct mpi_run *run = state->matcher->run;
    uint32_t block = map_number(&state->block_index, map_key(comm, turn / BLOCK_TURNS));

    if (block == state->blocks.count)
        memset(ARRAY_ADD(state->blocks), 0xff, sizeof(struct turn_block));

    uint32_t *index = &state->blocks.items[block].instances[turn % BLOCK_TURNS];

    if (*index == NONE) {
        *index = run->instances.count;
        *ARRAY_ADD(run->instances) = (struct instance){NONE, NONE, 0};
        *ARRAY_ADD(state->agreements) = (struct agreement){.comm = comm};
    }
    return *index;
}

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

/* Collectives between two groups are not counted through a gap. */
static void count_turns(struct collective_matcher *state, struct hole hole)
{
    const struct trace *trace = state->matcher->run->trace;
    struct lane_count *made = &progress_of(state, hole.channel.comm, hole.rank)->made;

    hole.is_counted &= trace->comms.items[hole.channel.comm].other == NULL;
    if (trace_is_summed(trace))
        count_in_lane(&state->parts, hole.channel.comm, made, &hole);
    else
        made->count += hole.count;
}

static void add_rank(struct collective_matcher *state, uint32_t rank, const struct numbers *ops)
{
    const struct matcher *matcher = state->matcher;
    struct mpi_run *run = matcher->run;
    struct hole_range holes = holes_of(matcher, SPOOL_UNRECORDED_COLLECTIVES, rank);
    enum order order = matcher->ranks[rank].order;

    EACH (number, *ops) {
        for (const struct hole *hole; (hole = hole_before(matcher, &holes, *number));)
            count_turns(state, *hole);

        struct op_at at = find_op(run, *number);
        uint32_t comm = at.thread->channels.items[at.op->link].comm;
        struct comm_progress *progress = progress_of(state, comm, rank);
        bool has_turn = progress->made.unknown == 0 && !at.call->began_in_gap &&
                        has_order_at(matcher, rank, at.call->enter);
        uint32_t index = instance_at(state, comm, has_turn ? progress->made.count : UINT64_MAX);

        count_turns(state, (struct hole){.rank = rank,
                                         .location = at.thread->location,
                                         .count = 1,
                                         .channel.comm = comm});
        progress->is_uncounted |= order == ORDER_UNCOUNTED;
        state->agreements.items[index].broken |= order == ORDER_UNKNOWN || !has_turn;
        join_instance(run, &run->instances.items[index], &state->agreements.items[index], *number);
        at.op->link = index;
    }
}

/* Where a member does not count what it misses, one bad instance spoils all of its communicator. */
static void check_instances(const struct collective_matcher *state)
{
    struct mpi_run *run = state->matcher->run;

    for (size_t i = 0; i < state->agreements.count; i++) {
        struct agreement *agreement = &state->agreements.items[i];
        const struct comm *comm = &run->trace->comms.items[agreement->comm];

        agreement->broken |= run->instances.items[i].members !=
                             comm->group->size + (comm->other != NULL ? comm->other->size : 0);
        state->comms[agreement->comm].is_uneven |= agreement->broken;
    }
    for (size_t i = 0; i < state->agreements.count; i++) {
        const struct agreement *agreement = &state->agreements.items[i];
        const struct comm_progress *comm = &state->comms[agreement->comm];

        if (agreement->broken || (comm->is_uncounted && comm->is_uneven) ||
            run->instances.items[i].latest == NONE) {
            run->instances.items[i].members = 0;
            run->waits.unmatched++;
        }
    }
}

void match_collectives(const struct matcher *matcher)
{
    const struct trace *trace = matcher->run->trace;
    struct collective_matcher state = {.matcher = matcher,
                                       .comms = xcalloc(trace->comms.count, sizeof *state.comms)};
    struct numbers ops = {0};
    size_t next = 0;

    ARRAY_RESERVE(state.blocks, 1);
    ARRAY_RESERVE(state.agreements, 1);
    for (uint32_t rank = 0; rank < trace->rank_count; rank++, ops.count = 0) {
        gather_ops(matcher->run, &next, rank, &ops, is_collective);
        sort_by_posting(matcher, &ops);
        add_rank(&state, rank, &ops);
        free_lane_parts(&state.parts);
    }
    check_instances(&state);
    map_free(&state.block_index);
    free(state.blocks.items);
    free(state.agreements.items);
    free(state.comms);
    free(ops.items);
}
