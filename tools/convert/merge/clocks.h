/* The clocks that a run's events were timed with, and how their readings become the archive's time.
 * Processes that read the same counter on the same host share one clock. */
#ifndef TPROF_CONVERT_MERGE_CLOCKS_H
#define TPROF_CONVERT_MERGE_CLOCKS_H
#include <stdint.h>

/* Adding `offset` to `time` gives the archive's time. */
struct clock_offset {
    uint64_t time;
    int64_t offset;
};

struct clock {
    double ticks_per_second;
    /* The offsets at the clock's first and last moment in the run; readers interpolate between
     * them. They are first estimated from the hosts' wall clocks, and start as 0 for the first
     * clock. */
    struct clock_offset first, last;
    /* One moment, on this clock and on its host's wall clock. */
    uint64_t anchor_time, anchor_wall_ns;
};

/* Returns the archive's time for a reading of `clock`, as OTF2's reader works it out. */
uint64_t clock_correct(const struct clock *clock, uint64_t time);

struct merged_run;

/* Gives each recorded process its clock, and each clock its rate and offsets. */
void clocks_build(struct merged_run *run);

/* Call it when the families have corrected the offsets. Shifts all clocks so that no time is
 * negative, and sets the run's first and last time. */
void clocks_finish(struct merged_run *run);

#endif
