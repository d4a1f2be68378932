#include "tools/convert/families/threads/locks.h"

#include <stdlib.h>
#include <string.h>

/* If a thread seems to hold more, its releases were lost, and the older half is forgotten. */
#define MAX_HELD_LOCKS 1024

static OTF2_Paradigm lock_paradigm(const struct threads_lock *lock)
{
    return lock->paradigm == TPROF_PARADIGM_OPENMP ? OTF2_PARADIGM_OPENMP : OTF2_PARADIGM_PTHREAD;
}

void locks_acquire(struct locks *locks, struct timeline *timeline, const struct threads_lock *lock)
{
    uint32_t id = intern(&locks->ids, &lock->address, sizeof lock->address, NULL);

    if (locks->held.count == MAX_HELD_LOCKS) {
        locks->held.count /= 2;
        memcpy(locks->held.items, locks->held.items + locks->held.count,
               locks->held.count * sizeof *locks->held.items);
    }
    *ARRAY_ADD(locks->held) = (struct held_lock){lock->address, id, lock->order};
    OTF2_EvtWriter_ThreadAcquireLock(timeline->writer, NULL, timeline->time, lock_paradigm(lock),
                                     id, lock->order);
}

void locks_release(struct locks *locks, struct timeline *timeline, const struct threads_lock *lock)
{
    for (size_t i = locks->held.count; i > 0; i--) {
        struct held_lock *held = &locks->held.items[i - 1];

        if (held->address != lock->address)
            continue;
        OTF2_EvtWriter_ThreadReleaseLock(timeline->writer, NULL, timeline->time,
                                         lock_paradigm(lock), held->id, held->order);
        memmove(held, held + 1, (locks->held.count-- - i) * sizeof *held);
        return;
    }
}

void locks_forget_held(struct locks *locks)
{
    locks->held.count = 0;
}

void locks_free(struct locks *locks)
{
    intern_free(&locks->ids);
    free(locks->held.items);
}
