#include "omp/swap/waiting.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The number of spins in a team that has more threads than there are processors. */
#define CROWDED_SPINS 100
/* A spinning thread offers its processor to others this often, since the thread that it waits for
 * may need that processor. */
#define SPINS_PER_YIELD 1024
/* A thread that finds a mutex taken looks at it ever less often, down to once in this many spins.
 * Each look takes the mutex's cache line away from its holder. */
#define MAX_SPINS_PER_LOOK 64

int omp_get_num_threads(void);

static uint64_t usual_spins;
static int processor_count;

void tprof_waiting_configure(uint64_t spins, int processors)
{
    usual_spins = spins;
    processor_count = processors;
}

static uint64_t spin_limit(void)
{
    return usual_spins > CROWDED_SPINS && omp_get_num_threads() > processor_count ? CROWDED_SPINS
                                                                                  : usual_spins;
}

/* `count` is the number of this spin, from 1. */
static void spin(uint64_t count)
{
    if (count % SPINS_PER_YIELD == 0)
        sched_yield();
#if defined __x86_64__ || defined __i386__
    __builtin_ia32_pause();
#endif
}

/* A sleeper is woken only by a call that has one of its `bits`. */
static void futex(_Atomic uint32_t *word, int operation, uint32_t value, uint32_t bits)
{
    int saved_errno = errno;

    syscall(SYS_futex, word, operation, value, NULL, NULL, bits);
    errno = saved_errno;
}

static void sleep_while(_Atomic uint32_t *word, uint32_t value, uint32_t bits)
{
    futex(word, FUTEX_WAIT_BITSET_PRIVATE, value, bits);
}

static void wake_up(_Atomic uint32_t *word, uint32_t count, uint32_t bits)
{
    futex(word, FUTEX_WAKE_BITSET_PRIVATE, count, bits);
}

static bool spin_for_mutex(mutex_word *mutex, uint32_t holder)
{
    for (uint64_t count = 1, limit = spin_limit(); count <= limit; count++) {
        bool looks = (count & (count - 1)) == 0 || count % MAX_SPINS_PER_LOOK == 0;

        spin(count);
        if (looks && mutex_holder(mutex) == 0 && mutex_try(mutex, holder))
            return true;
    }
    return false;
}

void tprof_mutex_wait(mutex_word *mutex, uint32_t holder)
{
    if (spin_for_mutex(mutex, holder))
        return;
    /* A thread that has slept cannot know whether others still sleep, and assumes so. */
    while (!mutex_try(mutex, holder | MUTEX_HAS_SLEEPERS)) {
        uint32_t seen = atomic_load(mutex);

        if (seen != 0 && atomic_compare_exchange_strong(mutex, &seen, seen | MUTEX_HAS_SLEEPERS))
            sleep_while(mutex, seen | MUTEX_HAS_SLEEPERS, FUTEX_BITSET_MATCH_ANY);
    }
}

void tprof_mutex_release(mutex_word *mutex)
{
    if (atomic_exchange_explicit(mutex, 0, memory_order_release) & MUTEX_HAS_SLEEPERS)
        wake_up(mutex, 1, FUTEX_BITSET_MATCH_ANY);
}

/* Spreads the sleepers over 32 bits, so that few are woken for a turn that is not theirs. */
static uint32_t bit_of_turn(uint64_t number)
{
    return 1U << (number * UINT64_C(0x9e3779b97f4a7c15) >> 59);
}

void tprof_turn_wait(struct turns *turns, uint64_t number)
{
    if (turn_has_come(turns, number))
        return;
    for (uint64_t count = 1, limit = spin_limit(); count <= limit; count++) {
        spin(count);
        if (turn_has_come(turns, number))
            return;
    }
    turns->sleepers++;
    for (uint32_t seen = turns->changes; !turn_has_come(turns, number); seen = turns->changes)
        sleep_while(&turns->changes, seen, bit_of_turn(number));
    turns->sleepers--;
}

void tprof_turn_pass(struct turns *turns, uint64_t next_number)
{
    turns->current = next_number;
    if (turns->sleepers > 0) {
        turns->changes++;
        wake_up(&turns->changes, INT_MAX, bit_of_turn(next_number));
    }
}
