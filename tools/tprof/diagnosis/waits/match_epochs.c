/* Finds the waits of one-sided communication among some of a window's ranks: for the posts and
 * completions of their epochs. It goes by time, and so holds across gaps. */
#include "tools/tprof/diagnosis/waits/match_syncs.h"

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

static void match_epoch(const struct mpi_run *run, const struct timed_syncs *all,
                        const struct timed_sync *own)
{
    const struct group *group = trace_group(run->trace, own->sync->peer);
    enum sync_type type = own->sync->type == SYNC_WAIT ? SYNC_COMPLETE : SYNC_POST;
    uint32_t window = own->sync->scope;
    uint64_t since = end_of_last_epoch(all, own);
    const struct timed_sync *latest = NULL, *end = all->items + all->count;

    for (uint32_t i = 0; i < group->size; i++) {
        uint32_t rank = group->members[i];

        for (const struct timed_sync *other = all->items + place_of(all, window, type, rank, since);
             rank != own->rank && other < end && compare_series(other, window, type, rank) == 0 &&
             other->enter <= own->leave;
             other++) {
            if (latest != NULL && other->enter <= latest->enter)
                break;
            if (is_meant_for(run, other->sync, own->rank)) {
                latest = other;
                break;
            }
        }
    }
    if (latest != NULL)
        own->sync->awaited = own->sync->needed = latest->sync->op;
}

void match_epochs(const struct mpi_run *run)
{
    struct timed_syncs all = gather_syncs(run, SYNC_POST, SYNC_WAIT);

    EACH (own, all)
        if (own->sync->type != SYNC_POST)
            match_epoch(run, &all, own);
    free(all.items);
}
