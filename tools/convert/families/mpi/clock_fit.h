/* The arithmetic of aligning clocks. Each clock gets a straight line of corrections, such that
 * each message arrives after it was sent. Times are in ticks, from any moment amid the messages. */
#ifndef TPROF_CONVERT_FAMILIES_MPI_CLOCK_FIT_H
#define TPROF_CONVERT_FAMILIES_MPI_CLOCK_FIT_H
#include "common/base/alloc.h"

#include <stdint.h>

/* No line is steeper, so time keeps running forwards. */
#define LARGEST_DRIFT 0.5

struct line {
    double offset, slope;
};

struct bound {
    double sent, received;
    uint32_t from, to; /* two different clocks */
};

struct fit {
    ARRAY(struct bound) bounds;
    struct line *lines; /* the first stays 0 */
    size_t clocks;
    /* The time that a message is given at least, where there is room. It covers the messages that
     * were not sampled. */
    double margin;
};

static inline double correction(struct line line, double time)
{
    return line.offset + line.slope * time;
}

/* How much longer a message takes under `lines` than without them. */
static inline double gain(const struct line *lines, const struct bound *bound)
{
    return correction(lines[bound->to], bound->received) -
           correction(lines[bound->from], bound->sent);
}

/* Places the clocks one by one, the most tightly bound first, each with as small a correction as
 * those before it allow. That usually settles the matter. */
void lines_place(struct fit *fit);

/* If a bound is still broken, as when messages go round in one direction, moves all lines at once
 * until none is, or as few as it can achieve. */
void lines_relax(struct fit *fit);

#endif
