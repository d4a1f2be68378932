#include "tools/tprof/diagnosis/hang/parties.h"

#include "common/base/map.h"
#include "common/base/sort.h"
#include "common/format/mpi.h"

enum {
    KEY_OF_RANK = OPERATION_KINDS,
    KEY_OF_FINALIZE,
    KEY_OF_SENDERS,
    HISTORY_LENGTH = 4
};

struct party_key {
    uint32_t kind, comm, peer, number, collective;
};

/* How a member of a communicator stands to one of its collectives or meetings. */
enum attendance {
    HAS_COME,
    HAS_POSTED, /* and stands outside MPI */
    IS_ABSENT,
    MAY_BE_ABSENT,
    HAS_MADE_ANOTHER,
    ATTENDANCES
};

/* Returns the party, which is NULL unless it is new and must be filled in. */
static struct party *find(struct parties *parties, struct party_key key, uint32_t *index)
{
    bool is_new;

    *index = intern(&parties->index, &key, sizeof key, &is_new);
    return is_new ? ARRAY_ADD(parties->all) : NULL;
}

static int by_rank(const void *left, const void *right)
{
    return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

void sort_ranks(rank_array *ranks)
{
    size_t count = 0;

    SORT(*ranks, by_rank);
    EACH (rank, *ranks)
        if (count == 0 || *rank != ranks->items[count - 1])
            ranks->items[count++] = *rank;
    ranks->count = count;
}

uint32_t party_of_rank(struct parties *parties, uint32_t rank)
{
    uint32_t index;
    struct party *party = find(parties, (struct party_key){KEY_OF_RANK, .peer = rank}, &index);

    if (party != NULL)
        *ARRAY_ADD(party->ranks) = rank;
    return index;
}

uint32_t party_of_finalize(struct parties *parties)
{
    const struct standings *standings = parties->standings;
    uint32_t index;
    struct party *party = find(parties, (struct party_key){.kind = KEY_OF_FINALIZE}, &index);

    for (uint32_t rank = 0; party != NULL && rank < standings->rank_count; rank++) {
        enum fate fate = standings->ranks[rank].fate;

        party->needs_all = true;
        if (fate != FATE_FINALIZING && fate != FATE_FINALIZED && fate != FATE_EXITED)
            *ARRAY_ADD(party->ranks) = rank;
    }
    return index;
}

static void add_members(const struct standings *standings, const struct group *group,
                        rank_array *ranks)
{
    for (uint32_t i = 0; group != NULL && i < group->size; i++)
        if (group->members[i] < standings->rank_count)
            *ARRAY_ADD(*ranks) = group->members[i];
}

static bool is_member(const struct group *group, uint32_t rank)
{
    for (uint32_t i = 0; i < group->size; i++)
        if (group->members[i] == rank)
            return true;
    return false;
}

static uint32_t party_of_senders(struct parties *parties, uint32_t rank, uint32_t number)
{
    const struct comm *comm = &parties->standings->trace->comms.items[number];
    bool is_other = comm->other != NULL && is_member(comm->group, rank);
    uint32_t index;
    struct party *party =
        find(parties, (struct party_key){KEY_OF_SENDERS, number, .peer = is_other}, &index);

    if (party != NULL) {
        party->is_wildcard = comm->other == NULL;
        add_members(parties->standings, is_other ? comm->other : comm->group, &party->ranks);
        sort_ranks(&party->ranks);
    }
    return index;
}

static bool is_same_call(const struct operation *a, const struct operation *b)
{
    return a->kind == b->kind && a->collective == b->collective &&
           (a->collective == NONE || a->peer == b->peer);
}

static enum attendance after_passing(const struct reached *reached, const struct operation *call)
{
    uint32_t later = reached->count - 1 - call->tag;
    uint32_t made = later < HISTORY_LENGTH ? reached->history >> 8 * later & 0xff : 0;

    return made != 0 && call->collective != NONE && made - 1 != call->collective ? HAS_MADE_ANOTHER
                                                                                 : HAS_COME;
}

static enum attendance attendance_of(const struct standings *standings, uint32_t rank,
                                     const struct operation *call)
{
    const struct rank_standing *member = &standings->ranks[rank];
    bool is_unsure = false, has_own_count = false, has_gap = false, is_stale = false;

    EACH (other, member->operations) {
        if (is_message(other) || other->kind == OPERATION_UNKNOWN)
            continue;
        if (other->comm == call->comm && other->tag == call->tag &&
            is_meeting(other) == is_meeting(call))
            return !is_same_call(other, call)            ? HAS_MADE_ANOTHER
                   : stands_outside_mpi(standings, rank) ? HAS_POSTED
                                                         : HAS_COME;
        is_unsure |= other->comm == NONE && call->kind == OPERATION_POSTED_COLLECTIVE;
    }
    EACH (reached, member->reached) {
        has_gap |= reached->comm == NONE;
        if (reached->comm != call->comm || reached->is_of_meetings != is_meeting(call))
            continue;
        if (reached->count > call->tag)
            return after_passing(reached, call);
        has_own_count = true;
        is_stale |= reached->is_stale;
    }
    is_stale = has_own_count ? is_stale : has_gap;
    return is_unsure || is_stale ? MAY_BE_ABSENT : IS_ABSENT;
}

/* Whether no member can leave it before all have come. */
static bool synchronises(uint32_t collective)
{
    return collective == SPOOL_BARRIER || collective == SPOOL_ALLREDUCE ||
           collective == SPOOL_ALLGATHER || collective == SPOOL_ALLTOALL ||
           collective == SPOOL_REDUCE_SCATTER_BLOCK || collective == SPOOL_CREATE;
}

static void take_all(rank_array *into, const rank_array *ranks)
{
    EACH (rank, *ranks)
        *ARRAY_ADD(*into) = *rank;
}

static void choose_missing(const struct operation *call, const rank_array members[ATTENDANCES],
                           struct party *party)
{
    bool needs_root = call->collective == SPOOL_BCAST || call->collective == SPOOL_SCATTER ||
                      call->collective == SPOOL_SCATTERV;

    if (members[HAS_MADE_ANOTHER].count > 0) {
        party->is_mismatch = party->needs_all = party->is_needed = true;
        take_all(&party->ranks, &members[HAS_MADE_ANOTHER]);
        return;
    }
    EACH (rank, members[IS_ABSENT])
        if (needs_root && *rank == call->peer) {
            *ARRAY_ADD(party->ranks) = *rank;
            party->is_needed = true;
            return;
        }
    take_all(&party->ranks, &members[IS_ABSENT]);
    /* A rank may reduce, or work on a file, for long after the others have left. */
    if (party->ranks.count > 0 || synchronises(call->collective) ||
        call->kind == OPERATION_WINDOW_MEETING)
        take_all(&party->ranks, &members[MAY_BE_ABSENT]);
    party->needs_all = synchronises(call->collective) &&
                       (call->kind == OPERATION_COLLECTIVE || members[MAY_BE_ABSENT].count == 0);
    party->is_needed = synchronises(call->collective) && party->ranks.count > 0;
    if (!party->is_needed) {
        take_all(&party->ranks, &members[HAS_POSTED]);
        party->has_posters = members[HAS_POSTED].count > 0;
        party->needs_all = false;
    }
}

static bool is_on_grid(const struct comm *comm, const struct operation *call)
{
    return !is_meeting(call) && call->collective == NONE && comm->other == NULL &&
           comm->grid.count > 0;
}

static void add_neighbours(const struct standings *standings, const struct comm *comm,
                           uint32_t rank, rank_array *ranks)
{
    const struct group *group = comm->group;
    uint64_t own = 0, stride = 1;

    while (own < group->size && group->members[own] != rank)
        own++;
    for (size_t i = comm->grid.count; i-- > 0 && stride > 0 && stride <= group->size;) {
        struct dimension dimension = comm->grid.items[i];

        for (int side = 0; side < 2 && dimension.size > 1; side++) {
            uint64_t at = own / stride % dimension.size;
            uint64_t next = (at + (side == 0 ? dimension.size - 1 : 1)) % dimension.size;
            uint64_t other = own - at * stride + next * stride;

            if ((dimension.is_periodic || (side == 0) == (next < at)) && other < group->size &&
                group->members[other] < standings->rank_count)
                *ARRAY_ADD(*ranks) = group->members[other];
        }
        stride *= dimension.size;
    }
}

/* Between two groups, the others in the root's group give MPI_PROC_NULL and take no part. */
static void add_partners(const struct standings *standings, uint32_t rank,
                         const struct operation *call, rank_array *ranks)
{
    const struct comm *comm = &standings->trace->comms.items[call->comm];

    if (is_on_grid(comm, call)) {
        add_neighbours(standings, comm, rank, ranks);
    } else if (comm->other != NULL && !is_meeting(call) && call->peer != NONE) {
        add_members(standings, is_member(comm->group, call->peer) ? comm->other : comm->group,
                    ranks);
        *ARRAY_ADD(*ranks) = call->peer;
    } else {
        add_members(standings, comm->group, ranks);
        add_members(standings, comm->other, ranks);
    }
}

static uint32_t party_of_collective(struct parties *parties, uint32_t waiter,
                                    const struct operation *call)
{
    const struct standings *standings = parties->standings;
    const struct comm *comm = &standings->trace->comms.items[call->comm];
    rank_array all = {0}, members[ATTENDANCES] = {0};
    uint32_t index, peer = is_on_grid(comm, call) ? waiter : call->peer;
    struct party *party =
        find(parties, (struct party_key){call->kind, call->comm, peer, call->tag, call->collective},
             &index);

    if (party == NULL)
        return index;
    add_partners(standings, waiter, call, &all);
    EACH (rank, all) {
        enum attendance attendance = attendance_of(standings, *rank, call);

        *ARRAY_ADD(members[attendance]) = *rank;
    }
    choose_missing(call, members, party);
    sort_ranks(&party->ranks);
    for (int i = 0; i < ATTENDANCES; i++)
        free(members[i].items);
    free(all.items);
    return index;
}

uint32_t party_of_operation(struct parties *parties, uint32_t rank,
                            const struct operation *operation)
{
    if (!is_message(operation))
        return party_of_collective(parties, rank, operation);
    return operation->peer != NONE ? party_of_rank(parties, operation->peer)
                                   : party_of_senders(parties, rank, operation->comm);
}

void parties_free(struct parties *parties)
{
    EACH (party, parties->all)
        free(party->ranks.items);
    free(parties->all.items);
    intern_free(&parties->index);
}
