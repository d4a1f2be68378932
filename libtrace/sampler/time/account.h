/* Each sampled thread has an account: a ledger that is kept up to date from the thread's clocks,
 * and what is known of its blocking calls, or "waits".
 *
 * A wait that lasts for an interval or more gets its own length. Shorter ones are sampled: their
 * lengths are added up, and the one that reaches a random goal gets the goal.
 *
 * Signals must be blocked, except for the inline functions. */
#ifndef TPROF_SAMPLER_TIME_ACCOUNT_H
#define TPROF_SAMPLER_TIME_ACCOUNT_H
#include "common/base/compiler.h"
#include "libtrace/adapter.h"
#include "libtrace/sampler/time/clocks.h"
#include "libtrace/sampler/time/ledger.h"

/* A timer's signal at the end of a wait arrives before the wrapper goes on, and must leave the wait
 * its time. After this many signals, the program is taken to have jumped out of the wait. */
#define WAIT_SIGNALS 3

extern HIDDEN TPROF_THREAD_LOCAL struct account {
    bool is_open;
    bool was_yield;            /* the latest wait was one */
    volatile int wait_signals; /* 0 outside a wait */
    /* These are in the recorder's ticks. */
    uint64_t long_wait, short_waits, goal;
    uint64_t opened_at, explained_until; /* each sleep before the latter has been charged */

    int tid;
    uint64_t interval, seed, first_cpu_time;
    uint64_t time, unpaused_time, cpu_time; /* the clocks at the latest update */
    struct switches switches;
    struct ledger ledger;
} account;

struct wait {
    uint64_t start, end;  /* in the recorder's ticks */
    const void *function; /* the blocking one */
};

/* Starts this thread's account at the present time. */
void account_open(void);

/* False in a child that shares or has copied the thread's memory without a call of fork. */
bool account_is_own(void);

/* Adds the time since the latest update to the ledger. */
void account_update(void);

static inline uint64_t account_begin_wait(void)
{
    uint64_t start = tprof_now();

    account.wait_signals = WAIT_SIGNALS;
    return start;
}

/* If this returns true, the wait is to be sampled, and lasts until account_take_wait. */
static inline bool account_end_wait(uint64_t length, bool is_yield)
{
    account.was_yield = is_yield;
    if (length >= account.long_wait || (account.short_waits += length) >= account.goal)
        return true;
    account.wait_signals = 0;
    return false;
}

/* Says that a sleep of `length` ticks was meant to last for `asked_ns`. Signals need not be
 * blocked. */
void account_add_timed_sleep(uint64_t length, uint64_t asked_ns);

static inline bool account_is_long(const struct wait *wait)
{
    return wait->end - wait->start >= account.long_wait;
}

/* These update the ledger, and take from it what is due to a wait, to a timer's sample, and at the
 * thread's end. The last two leave the sleep that no wait explains in SAMPLES_ASLEEP. `lost` gets
 * the processor time that lies too long after the last sample to count for it. */
struct charge account_take_wait(const struct wait *wait);
struct charge account_take_sample(const struct timer_report *report);
struct charge account_take_rest(uint64_t unseen_kernel, uint64_t *lost);

/* Whether the thread has run for so short a time that it takes luck to get a sample. */
bool account_is_brief(void);

/* Takes only that sleep, right after account_take_wait. */
uint64_t account_take_unexplained(void);

/* The longest processor time that can pass between two samples by mere chance. */
uint64_t account_patience(void);

/* Converts the recorder's ticks. */
uint64_t account_ns_of(uint64_t ticks);

#endif
