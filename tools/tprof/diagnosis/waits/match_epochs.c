/* Finds the waits of one-sided communication among some of a window's ranks: for the posts and
 * completions of their epochs. It goes by time, and so holds across gaps. */
#include "tools/tprof/diagnosis/waits/match_syncs.h"

#include "common/base/bounds.h"

static int compare_series(const struct timed_sync *at, uint32_t window, enum sync_type type,
                          uint32_t rank)
{
    return COMPARE(at->sync->scope, window) ?: COMPARE(at->sync->type, type) ?: COMPARE(at->rank, rank);
}

/* The place of the rank's first such sync that begins at `time` or later. */
static size_t place_of(const struct timed_syncs *all, uint32_t window, enum sync_type type,
                       uint32_t rank, uint64_t time)
{
    size_t low = 0, high = all->count;

    while (low < high) {
        size_t middle = (low + high) / 2;

        if ((compare_series(&all->items[middle], window, type, rank)
                 ?: COMPARE(all->items[middle].enter, time)) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool is_meant_for(const struct mpi_run *run, const struct sync *sync, uint32_t rank)
{
    const struct group *group = trace_group(run->trace, sync->peer);

    for (uint32_t i = 0; i < group->size; i++)
        if (group->members[i] == rank)
            return true;
    return false;
}

/* A partner's call that began before the rank's last epoch ended belongs to that epoch, or is too
 * early to be waited for. */
static uint64_t end_of_last_epoch(const struct timed_syncs *all, const struct timed_sync *own)
{
    enum sync_type type = own->sync->type == SYNC_WAIT ? SYNC_WAIT : SYNC_COMPLETE;
    size_t place = place_of(all, own->sync->scope, type, own->rank, own->enter);

    if (place == 0 ||
        compare_series(&all->items[place - 1], own->sync->scope, type, own->rank) != 0)
        return 0;
    return all->items[place - 1].leave + 1;
}

/* The call of `rank` on `window` that `own` may have waited for, or NULL. That is the first one.
 * But calls on unknown windows may be on several, and the last is then the one that let `own` end.
 */
static const struct timed_sync *partner_call(const struct mpi_run *run,
                                             const struct timed_syncs *all,
                                             const struct timed_sync *own, uint32_t window,
                                             uint32_t rank, uint64_t since)
{
    enum sync_type type = own->sync->type == SYNC_WAIT ? SYNC_COMPLETE : SYNC_POST;
    const struct timed_sync *last = NULL;

    for (const struct timed_sync *other = all->items + place_of(all, window, type, rank, since);
         other < all->items + all->count && compare_series(other, window, type, rank) == 0 &&
         other->enter <= own->leave;
         other++)
        if (window == NONE)
            last = other;
        else if (is_meant_for(run, other->sync, own->rank))
            return other;
    return last;
}

/* In a long run, a partner's call may be on a window that no record names. */
static void match_epoch(const struct mpi_run *run, const struct timed_syncs *all,
                        const struct timed_sync *own)
{
    const struct group *group = trace_group(run->trace, own->sync->peer);
    /* The end of the last epoch may lie in a gap. */
    uint64_t since = most_of(end_of_last_epoch(all, own),
                             stretch_at(run->trace, own->location, own->enter).begin);
    const struct timed_sync *latest = NULL;

    for (uint32_t i = 0; i < group->size; i++) {
        uint32_t rank = group->members[i];

        if (rank == own->rank)
            continue;

        const struct timed_sync *other = partner_call(run, all, own, own->sync->scope, rank, since)
                                             ?: partner_call(run, all, own, NONE, rank, since);

        if (other != NULL && (latest == NULL || other->enter > latest->enter))
            latest = other;
    }
    if (latest != NULL)
        own->sync->awaited = own->sync->needed = latest->sync->op;
}

void match_epochs(const struct mpi_run *run)
{
    struct timed_syncs all = gather_syncs(run, SYNC_POST, SYNC_WAIT);

    EACH (own, all)
        if (own->sync->type != SYNC_POST && own->sync->scope != NONE)
            match_epoch(run, &all, own);
    free(all.items);
}
