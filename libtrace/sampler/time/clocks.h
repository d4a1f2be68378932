/* The clocks that samples are weighed by. They are read by direct system calls, so a signal handler
 * may use them. All times are in nanoseconds. */
#ifndef TPROF_SAMPLER_TIME_CLOCKS_H
#define TPROF_SAMPLER_TIME_CLOCKS_H
#include "common/format/clock.h"

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

uint64_t clocks_read(clockid_t clock);

/* The unit of the samples' weights, and the mean time between two samples at present. */
uint64_t clocks_period(void);
uint64_t clocks_interval(void);

/* Returns the part of CLOCK_MONOTONIC's time `now` that lies outside pauses. */
uint64_t clocks_unpaused(uint64_t now);

/* The kernel's tick adds its length to one of these, by the mode in which it finds the thread. */
struct tick_counts {
    uint64_t user, kernel;
};
struct tick_counts clocks_read_ticks(void);

/* The clock that is the sum of those two, for the thread `tid`, and the length of a tick. */
clockid_t clocks_ticks_of(int tid);
uint64_t clocks_tick_length(void);

/* How often this thread has left its processor, and how long it has waited for one. */
struct switches {
    long voluntary, involuntary;
    uint64_t run_delay;
    uint64_t overslept; /* how much too long its sleeps have lasted since this was read */
    uint64_t mean_wait, remembered; /* after a preemption, and of how many that is the mean */
};
struct switches clocks_read_switches(void);

/* Returns how much of `off`, the time off the processor since `last` was read, the thread was
 * ready to run. Brings `last` up to date. */
uint64_t clocks_starved_since(struct switches *last, uint64_t off);
/* Says that the preemptions since `last` was read have taken no time to speak of. */
void clocks_skip_preemptions(struct switches *last);

/* Call the first before any other function, and the second before each pause or resumption. */
void clocks_start(void);
void clocks_change_pause(void);

#endif
