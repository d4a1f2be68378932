/* How a thread waits for a lock or for its turn in libtrace-gomp. As in libgomp, it spins for a
 * while and then sleeps in the kernel. Nothing here changes errno.
 *
 * These functions are in a library of their own, libtprof-wait. A sample in an adapter counts as
 * tprof's cost, but a wait is the program's time. */
#ifndef TPROF_OMP_SWAP_WAITING_H
#define TPROF_OMP_SWAP_WAITING_H
#include "libtrace/adapter.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Sets how often a thread spins, unless its team has more threads than there are processors. */
TPROF_EXPORT void tprof_waiting_configure(uint64_t spins, int processors);

/* A mutex is free if it is zero. It is not fair: a thread that releases it may take it again at
 * once, so that no thread waits for another that is not running. */
typedef _Atomic uint32_t mutex_word;
#define MUTEX_HAS_SLEEPERS 1U
/* A holder is an even number other than 0. This one is for a mutex that need not know who it is. */
#define ANY_HOLDER 2U

static inline bool mutex_try(mutex_word *mutex, uint32_t holder)
{
    return atomic_compare_exchange_strong_explicit(mutex, &(uint32_t){0}, holder,
                                                   memory_order_acquire, memory_order_relaxed);
}

static inline uint32_t mutex_holder(const mutex_word *mutex)
{
    return atomic_load_explicit(mutex, memory_order_relaxed) & ~MUTEX_HAS_SLEEPERS;
}

TPROF_EXPORT void tprof_mutex_wait(mutex_word *mutex, uint32_t holder);
TPROF_EXPORT void tprof_mutex_release(mutex_word *mutex);

/* Lets threads go on one after the other, in the order of their numbers. It starts zeroed. */
struct turns {
    _Atomic uint64_t current;
    _Atomic uint32_t changes, sleepers;
};

static inline bool turn_has_come(const struct turns *turns, uint64_t number)
{
    return atomic_load(&turns->current) == number;
}

TPROF_EXPORT void tprof_turn_wait(struct turns *turns, uint64_t number);
TPROF_EXPORT void tprof_turn_pass(struct turns *turns, uint64_t next_number);

#endif
