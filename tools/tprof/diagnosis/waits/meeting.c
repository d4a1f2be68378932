/* Finds whom each member of one meeting waits for. MPI does not promise that these calls wait, so
 * one counts as waiting only for a rank that came before it ended. */
#include "tools/tprof/diagnosis/waits/match_syncs.h"

/* Of some members: the last to start, and the last to enter the call that ends its part. Without
 * threads of its own, MPI moves a non-blocking operation on only in that call. */
struct latest {
    const struct timed_sync *starter;
    uint32_t ender; /* an op */
    uint64_t ends;
};

static void include(const struct mpi_run *run, struct latest *latest,
                    const struct timed_sync *member)
{
    uint32_t op = end_of_sync(run, member->sync)->op;
    uint64_t ends = member->sync->end != NONE ? entry_of(run, op) : member->enter;

    if (latest->starter == NULL || ends > latest->ends) {
        latest->ender = op;
        latest->ends = ends;
    }
    if (latest->starter == NULL || member->enter > latest->starter->enter)
        latest->starter = member;
}

static void settle(const struct mpi_run *run, const struct timed_sync *member, struct latest latest,
                   bool is_all)
{
    struct sync *waiter = end_of_sync(run, member->sync);
    uint64_t leave = member->leave;

    member->sync->is_known = waiter->is_known = true;
    if (latest.starter == NULL || !came_by(run, latest.starter->enter, leave))
        return;
    /* A library may do all of a split collective in its first call. */
    if (member->sync->type == SYNC_FILE && latest.starter->enter > member->enter &&
        latest.starter->enter <= leave_of(run, member->sync->op)) {
        waiter = member->sync;
        leave = leave_of(run, waiter->op);
        latest.ends = UINT64_MAX;
    }
    waiter->awaited = latest.ends <= leave ? latest.ender : latest.starter->sync->op;
    waiter->instance = member->sync->instance;
    if (latest.starter->enter <= leave) {
        waiter->needed = latest.starter->sync->op;
        waiter->needs_all = is_all;
    }
}

static struct latest on_grid(const struct mpi_run *run, const struct meeting *meeting, uint32_t own)
{
    struct latest latest = {0};
    uint32_t stride = meeting->size;

    EACH (dimension, meeting->comm->grid) {
        uint32_t size = dimension->size, place = own / (stride /= size) % size;
        uint32_t line = own - place * stride;

        if (place > 0 || dimension->is_periodic)
            include(run, &latest, meeting->members[line + (place + size - 1) % size * stride]);
        if (place + 1 < size || dimension->is_periodic)
            include(run, &latest, meeting->members[line + (place + 1) % size * stride]);
    }
    return latest;
}

static int by_entry(const void *left, const void *right)
{
    const struct timed_sync *const *a = left, *const *b = right;

    return COMPARE((*a)->enter, (*b)->enter) ?: COMPARE((*a)->rank, (*b)->rank);
}

/* An archive does not have the edges of a graph. The last rank that came before a member left is
 * taken to be its neighbour. */
static void wait_for_unknown_neighbours(const struct mpi_run *run, const struct meeting *meeting)
{
    for (uint32_t i = 0; i < meeting->size; i++)
        meeting->by_entry[i] = meeting->members[i];
    qsort(meeting->by_entry, meeting->size, sizeof(const struct timed_sync *), by_entry);
    for (uint32_t i = 0; i < meeting->size; i++) {
        struct latest latest = {0};
        size_t low = 0, high = meeting->size;

        while (high - low > 1) {
            size_t middle = (low + high) / 2;

            *(meeting->by_entry[middle]->enter <= meeting->members[i]->leave ? &low : &high) =
                middle;
        }
        include(run, &latest, meeting->by_entry[low]);
        settle(run, meeting->members[i], latest, false);
    }
}

static void wait_for_neighbours(const struct mpi_run *run, const struct meeting *meeting)
{
    if (meeting->comm->grid.count == 0 || meeting->comm->other != NULL) {
        wait_for_unknown_neighbours(run, meeting);
        return;
    }
    for (uint32_t i = 0; i < meeting->size; i++)
        settle(run, meeting->members[i], on_grid(run, meeting, i), false);
}

static void wait_for_lower_ranks(const struct mpi_run *run, const struct meeting *meeting)
{
    struct latest lower = {0};

    for (uint32_t i = 0; i < meeting->size; i++) {
        settle(run, meeting->members[i], lower, false);
        include(run, &lower, meeting->members[i]);
    }
}

static bool is_root_member(const struct timed_sync *member)
{
    return member->sync->peer == member->rank;
}

static void wait_for_root(const struct mpi_run *run, const struct meeting *meeting)
{
    struct latest root = {0};

    for (uint32_t i = 0; i < meeting->size; i++)
        if (is_root_member(meeting->members[i]))
            include(run, &root, meeting->members[i]);
    for (uint32_t i = 0; i < meeting->size; i++) {
        const struct timed_sync *member = meeting->members[i];
        bool receives = member->sync->peer != NONE && !is_root_member(member);

        settle(run, member, receives ? root : (struct latest){0}, false);
    }
}

static void wait_for_all(struct mpi_run *run, const struct meeting *meeting, bool only_root)
{
    struct latest all = {0};

    for (uint32_t i = 0; i < meeting->size; i++) {
        meeting->members[i]->sync->instance = run->instances.count;
        include(run, &all, meeting->members[i]);
    }
    *ARRAY_ADD(run->instances) = (struct instance){NONE, NONE, meeting->size};
    for (uint32_t i = 0; i < meeting->size; i++) {
        const struct timed_sync *member = meeting->members[i];

        settle(run, member, !only_root || is_root_member(member) ? all : (struct latest){0}, true);
    }
}

void find_meeting_waits(struct mpi_run *run, const struct meeting *meeting)
{
    const struct sync *sync = meeting->members[0]->sync;

    if (sync->is_among_neighbours)
        wait_for_neighbours(run, meeting);
    else if (sync->kind == EARLY_SCAN)
        wait_for_lower_ranks(run, meeting);
    else if (sync->kind == LATE_BROADCAST)
        wait_for_root(run, meeting);
    else
        wait_for_all(run, meeting, sync->kind == EARLY_REDUCE);
}
