/* Time bases. Processes that read the same counter on the same host share one clock. */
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
    /* At its first and last moment in the run; readers interpolate. They start as the wall clocks
     * suggest, and are 0 for the archive's own clock. */
    struct clock_offset first, last;
    uint64_t anchor_time,
        anchor_wall_ns; /* one moment on this clock and on its host's wall clock */
};

/* The archive's time for a reading of `clock`, as OTF2's reader works it out. */
uint64_t clock_correct(const struct clock *clock, uint64_t time);

struct merged_run;

/* Gives each recorded process its clock, and each clock its rate and offsets. */
void clocks_build(struct merged_run *run);

/* Once the offsets are final: the span of the whole run in the archive's time. */
void clocks_finish(struct merged_run *run, uint64_t *first, uint64_t *last);

#endif
