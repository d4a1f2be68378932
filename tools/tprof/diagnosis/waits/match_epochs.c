/* Finds the waits of one-sided communication among some of a window's ranks: for the posts and
 * completions of their epochs, and for their locks. It goes by time, and so holds across gaps. */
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

/* Locks */

static int by_release(const void *left, const void *right)
{
    const struct timed_sync *a = left, *b = right;

    return COMPARE(a->leave, b->leave) ?: COMPARE(a->sync, b->sync);
}

/* Each map leads from a window and a target to the last lock that was released, as a place in
 * their order. NONE stands for all targets at once, and ANY_TARGET for any single one. */
#define ANY_TARGET (NONE - 1)

struct holders {
    struct map exclusive, shared;
};

static uint32_t later_of(uint32_t a, uint32_t b)
{
    return a + 1 > b + 1 ? a : b;
}

static uint32_t last_holder(const struct holders *holders, const struct sync *lock)
{
    uint64_t key = map_key(lock->scope, lock->peer != NONE ? lock->peer : ANY_TARGET);
    uint32_t last = map_get(&holders->exclusive, key);

    if (!lock->is_exclusive)
        return last;
    return later_of(later_of(last, map_get(&holders->shared, key)),
                    map_get(&holders->shared, map_key(lock->scope, NONE)));
}

/* A lock is taken in its own call, at the first flush or only at its release. The one that waits is
 * the call during which the last holder lets go. */
static void await_release(const struct mpi_run *run, struct sync *lock, uint32_t release)
{
    uint64_t time = entry_of(run, release);

    for (struct sync *own = lock; own <= end_of_sync(run, lock) && entry_of(run, own->op) < time;
         own++)
        if (own->type >= SYNC_LOCK && time <= leave_of(run, own->op)) {
            own->awaited = own->needed = release;
            return;
        }
}

void match_locks(const struct mpi_run *run)
{
    struct timed_syncs all = gather_syncs(run, SYNC_LOCK, SYNC_LOCK);
    struct holders holders = {0};

    SORT(all, by_release);
    EACH (own, all) {
        struct sync *lock = own->sync;
        uint32_t holder = last_holder(&holders, lock), place = own - all.items;

        if (holder != NONE && all.items[holder].rank != own->rank)
            await_release(run, lock, end_of_sync(run, all.items[holder].sync)->op);
        if (lock->end == NONE)
            continue;
        map_set(lock->is_exclusive ? &holders.exclusive : &holders.shared,
                map_key(lock->scope, lock->peer), place);
        if (lock->is_exclusive)
            map_set(&holders.exclusive, map_key(lock->scope, ANY_TARGET), place);
    }
    map_free(&holders.exclusive);
    map_free(&holders.shared);
    free(all.items);
}
