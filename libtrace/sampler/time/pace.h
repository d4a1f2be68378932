/* How far apart samples are. All times are in nanoseconds. */
#ifndef TPROF_SAMPLER_TIME_PACE_H
#define TPROF_SAMPLER_TIME_PACE_H
#include <stdint.h>

#define PACE_FIRST_INTERVAL UINT64_C(4000000)
#define PACE_LAST_INTERVAL UINT64_C(100000000)

/* The mean interval at the falling rate, in a process that has run for `age`. */
uint64_t pace_interval_at(uint64_t age);

/* Returns a random interval with this mean, so that samples keep step with no loop of the program.
 * `seed` is any number, and is advanced. */
uint64_t pace_draw(uint64_t *seed, uint64_t mean);

/* The same as a number of a timer's steps, which is at least 1. */
uint64_t pace_draw_steps(uint64_t *seed, uint64_t mean, uint64_t step);

#endif
