/* Records which thread holds a lock, for the locks of both OpenMP and POSIX. */
#ifndef TPROF_OMP_LOCKS_H
#define TPROF_OMP_LOCKS_H
#include "common/format/threads.h"
#include "libtrace/adapter.h"

#include <stdatomic.h>

/* Call this while the lock is held. OTF2 asks only that the acquisitions of a lock have rising
 * numbers, so locks can share a few counters and need no table. */
static inline void record_acquire(struct tprof_thread *thread, enum tprof_paradigm paradigm,
                                  uint64_t address)
{
    static struct {
        _Alignas(64) _Atomic uint32_t count;
    } orders[256];
    size_t slot = address * UINT64_C(0x9e3779b97f4a7c15) >> 56;
    struct threads_lock lock = {address, atomic_fetch_add(&orders[slot].count, 1), paradigm};

    tprof_record(thread, THREADS_ACQUIRE, &lock, sizeof lock);
}

static inline void record_release(struct tprof_thread *thread, enum tprof_paradigm paradigm,
                                  uint64_t address)
{
    struct threads_lock lock = {address, 0, paradigm};

    tprof_record(thread, THREADS_RELEASE, &lock, sizeof lock);
}

#endif
