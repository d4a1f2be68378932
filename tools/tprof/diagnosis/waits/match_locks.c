/* Finds the waits for the locks of windows. It goes by time, and so holds across gaps. */
#include "tools/tprof/diagnosis/waits/match_syncs.h"

#include "common/base/bounds.h"

struct lock {
    struct sync *sync;
    uint32_t rank, unlock; /* the op that releases it, or else its own */
    uint64_t asked, unlocking, free_by;
};

typedef ARRAY(struct lock) lock_array;

static int by_unlocking(const void *left, const void *right)
{
    const struct lock *a = left, *b = right;

    return COMPARE(a->unlocking, b->unlocking) ?: COMPARE(a->sync, b->sync);
}

static int by_release(const void *left, const void *right)
{
    const struct lock *a = left, *b = right;

    return COMPARE(a->free_by, b->free_by) ?: by_unlocking(a, b);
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

typedef void handover(const struct mpi_run *run, struct lock *from, struct lock *to);

/* Goes through the locks in their order, and visits each whose last conflicting one was another
 * rank's. */
static void visit_handovers(const struct mpi_run *run, lock_array all, handover *visit)
{
    struct holders holders = {0};

    EACH (own, all) {
        struct sync *lock = own->sync;
        uint32_t holder = last_holder(&holders, lock), place = own - all.items;

        if (holder != NONE && all.items[holder].rank != own->rank)
            visit(run, &all.items[holder], own);
        if (lock->end == NONE)
            continue;
        map_set(lock->is_exclusive ? &holders.exclusive : &holders.shared,
                map_key(lock->scope, lock->peer), place);
        if (lock->is_exclusive)
            map_set(&holders.exclusive, map_key(lock->scope, ANY_TARGET), place);
    }
    map_free(&holders.exclusive);
    map_free(&holders.shared);
}

/* A lock is taken in its own call, at the first flush or only at its release. The one that waits is
 * the call during which the last holder lets go. Returns NULL if there is none. */
static struct sync *waiting_call(const struct mpi_run *run, struct sync *lock, uint64_t time)
{
    for (struct sync *own = lock; own <= end_of_sync(run, lock) && entry_of(run, own->op) < time;
         own++)
        if (own->type >= SYNC_LOCK && time <= leave_of(run, own->op))
            return own;
    return NULL;
}

/* The next holder may be done with the lock before the last one's unlock has returned. It shows in
 * that the next one, which asked later, waited before its own unlock. */
static void note_release(const struct mpi_run *run, struct lock *from, struct lock *to)
{
    const struct sync *call = waiting_call(run, to->sync, from->unlocking);

    if (call == NULL || call->type == SYNC_UNLOCK || from->asked >= to->asked)
        return;
    from->free_by = least_of(from->free_by, leave_of(run, call->op));
    to->free_by = to->unlocking;
}

static void await_release(const struct mpi_run *run, struct lock *from, struct lock *to)
{
    struct sync *call = waiting_call(run, to->sync, from->unlocking);

    if (call == NULL)
        return;
    call->awaited = call->needed = from->unlock;
    /* One that waits in its unlock lets go as soon as it has the lock, so those behind it wait for
     * the same release. */
    if (call->type == SYNC_UNLOCK) {
        to->unlock = from->unlock;
        to->unlocking = from->unlocking;
    }
}

void match_locks(const struct mpi_run *run)
{
    struct timed_syncs syncs = gather_syncs(run, SYNC_LOCK, SYNC_LOCK);
    lock_array all = {0};

    EACH (own, syncs) {
        uint32_t unlock = end_of_sync(run, own->sync)->op;

        *ARRAY_ADD(all) = (struct lock){
            own->sync, own->rank, unlock, own->enter, entry_of(run, unlock), own->leave};
    }
    free(syncs.items);
    SORT(all, by_unlocking);
    visit_handovers(run, all, note_release);
    SORT(all, by_release);
    visit_handovers(run, all, await_release);
    free(all.items);
}
