/* Joins the syncs that the members of a communicator make together. In a whole trace the n-th of
 * each member belong together. Nothing counts them through a gap or a pause, so there it is those
 * that end nearest to each other: a rank that waits for another leaves when that one does. */
#include "tools/tprof/diagnosis/waits/match_syncs.h"

#include "common/base/bounds.h"
#include "tools/tprof/reader/gaps.h"

/* One member's syncs of one type on one communicator. */
struct member {
    const struct timed_sync *next, *end;
};

struct series {
    struct mpi_run *run;
    const unsigned *gaps; /* for each rank */
    struct meeting meeting;
    struct member *members; /* like those of `meeting` */
    /* NULL unless the syncs are bridges. For each sync that has a meeting, how far apart the
     * members leave that. */
    uint64_t *spreads;
};

static bool agree(const struct timed_sync *a, const struct timed_sync *b)
{
    return a->sync->kind == b->sync->kind &&
           (a->sync->type != SYNC_FILE || a->sync->peer == b->sync->peer);
}

/* Returns how many meetings all members have in order, or 0 if their order cannot be trusted. */
static size_t turns_in_order(const struct series *series)
{
    const struct member *members = series->members, *end = members + series->meeting.size;
    size_t fewest = SIZE_MAX, most = 0;
    unsigned gaps = 0;

    for (const struct member *member = members; member < end; member++) {
        fewest = least_of(fewest, member->end - member->next);
        most = most_of(most, member->end - member->next);
        gaps |= series->gaps[member->next->rank];
    }
    if (series->run->is_summed || gaps & (GAP_PAUSED | GAP_LOST) ||
        (fewest < most && !(gaps & GAPS_THAT_CUT)))
        return 0;
    for (const struct member *member = members + 1; member < end; member++)
        for (size_t turn = 0; turn < fewest; turn++)
            if (!agree(&member->next[turn], &members->next[turn]))
                return 0;
    return fewest;
}

static uint64_t distance(const struct timed_sync *a, const struct timed_sync *b)
{
    return most_of(a->leave, b->leave) - least_of(a->leave, b->leave);
}

/* Moves `member` on to its sync that ends nearest to the next of `lead`. Returns whether that is
 * mutual, and both have their events then. */
static bool follow(const struct series *series, struct member *member, const struct member *lead)
{
    const struct timed_sync *own = lead->next;

    while (member->end - member->next > 1 &&
           distance(member->next + 1, own) <= distance(member->next, own))
        member->next++;
    if (member->next == member->end || !agree(member->next, own) ||
        (own + 1 < lead->end && distance(member->next, own + 1) < distance(member->next, own)))
        return false;

    const struct timed_sync *other = member->next;
    struct span kept = stretch_at(series->run->trace, other->location, other->enter);

    return kept.begin <= own->leave && own->leave <= kept.end;
}

static bool is_whole(const struct mpi_run *run, const struct timed_sync *sync)
{
    return !find_op(run, sync->sync->op).call->began_in_gap;
}

static void take_meeting(struct series *series)
{
    for (uint32_t i = 0; i < series->meeting.size; i++)
        series->meeting.members[i] = series->members[i].next++;
    find_meeting_waits(series->run, &series->meeting);
}

/* Any two groups are tried. So the calls must overlap, and end closer than in any earlier match. */
static bool is_best_bridge(const struct series *series)
{
    const struct member *members = series->members, *end = members + series->meeting.size;
    const struct sync *syncs = series->run->syncs.items;
    uint64_t last_entry = 0, first_leave = UINT64_MAX, last_leave = 0, best = UINT64_MAX;

    for (const struct member *member = members; member < end; member++) {
        last_entry = most_of(last_entry, member->next->enter);
        first_leave = least_of(first_leave, member->next->leave);
        last_leave = most_of(last_leave, member->next->leave);
        if (member->next->sync->is_known)
            best = least_of(best, series->spreads[member->next->sync - syncs]);
    }
    if (!came_by(series->run, last_entry, first_leave) || last_leave - first_leave >= best)
        return false;
    for (const struct member *member = members; member < end; member++)
        series->spreads[member->next->sync - syncs] = last_leave - first_leave;
    return true;
}

/* The last member leads, since in a scan it is the one that depends on all. */
static void match_by_time(struct series *series)
{
    struct member *lead = &series->members[series->meeting.size - 1];

    while (lead->next < lead->end) {
        bool has_all = is_whole(series->run, lead->next);

        for (struct member *member = series->members; has_all && member < lead; member++)
            has_all = follow(series, member, lead) && is_whole(series->run, member->next);
        if (has_all && (series->spreads == NULL || is_best_bridge(series)))
            take_meeting(series);
        else
            lead->next++;
    }
}

/* Returns false if some member has none. */
static bool find_members(struct series *series, const struct timed_sync *first,
                         const struct timed_sync *end)
{
    const struct comm *comm = series->meeting.comm;
    struct map starts = {0}, ends = {0};
    bool has_all = true;

    for (const struct timed_sync *sync = first; sync < end; sync++) {
        if (sync == first || sync[-1].rank != sync->rank)
            map_set(&starts, sync->rank, sync - first);
        if (sync + 1 == end || sync[1].rank != sync->rank)
            map_set(&ends, sync->rank, sync + 1 - first);
    }
    for (uint32_t i = 0; has_all && i < series->meeting.size; i++) {
        uint32_t rank = i < comm->group->size ? comm->group->members[i]
                                              : comm->other->members[i - comm->group->size];
        uint32_t start = map_take(&starts, rank);

        has_all = start != NONE;
        if (has_all)
            series->members[i] = (struct member){first + start, first + map_get(&ends, rank)};
    }
    map_free(&starts);
    map_free(&ends);
    return has_all;
}

static void match_series(struct mpi_run *run, const unsigned *gaps, const struct comm *comm,
                         const struct timed_sync *first, const struct timed_sync *end,
                         uint64_t *spreads)
{
    uint32_t size = comm->group->size + (comm->other != NULL ? comm->other->size : 0);

    if (size < 2 || size > end - first)
        return;

    const struct timed_sync **room = xcalloc(2 * (size_t)size, sizeof(const struct timed_sync *));
    struct series series = {
        run, gaps, {comm, size, room, room + size}, xcalloc(size, sizeof *series.members), NULL};

    series.spreads = spreads;
    if (find_members(&series, first, end)) {
        size_t turns = spreads == NULL ? turns_in_order(&series) : 0;

        if (turns == 0)
            match_by_time(&series);
        for (; turns > 0; turns--)
            take_meeting(&series);
    }
    free(series.members);
    free(room);
}

static void match_bridges(struct mpi_run *run, const unsigned *gaps)
{
    struct timed_syncs all = gather_syncs(run, SYNC_BRIDGE, SYNC_BRIDGE);

    if (all.count == 0)
        return;

    uint64_t *spreads = xcalloc(run->syncs.count, sizeof *spreads);
    struct intern tried = {0};

    EACH (comm, run->trace->comms) {
        const struct group *groups[] = {comm->group, comm->other};
        bool is_new = false;

        if (comm->other != NULL)
            intern(&tried, groups, sizeof groups, &is_new);
        if (is_new)
            match_series(run, gaps, comm, all.items, all.items + all.count, spreads);
    }
    intern_free(&tried);
    free(spreads);
    free(all.items);
}

void match_meetings(struct mpi_run *run)
{
    const struct trace *trace = run->trace;
    struct timed_syncs all = gather_syncs(run, SYNC_POSTED, SYNC_FILE);
    unsigned *gaps = xcalloc(trace->processes.count, sizeof *gaps);

    for (uint32_t rank = 0; rank < trace->rank_count; rank++)
        gaps[rank] = gaps_of_process(trace, &trace->processes.items[rank]);
    for (size_t first = 0, end = 1; end <= all.count; end++)
        if (end == all.count || all.items[end].sync->scope != all.items[first].sync->scope ||
            all.items[end].sync->type != all.items[first].sync->type) {
            match_series(run, gaps, &trace->comms.items[all.items[first].sync->scope],
                         all.items + first, all.items + end, NULL);
            first = end;
        }
    match_bridges(run, gaps);
    free(gaps);
    free(all.items);
}
