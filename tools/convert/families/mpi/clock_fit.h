/* The arithmetic of aligning clocks. Each clock gets a straight correction of corrections, such
 * that each message arrives after it was sent. Times are in ticks, from any moment amid the
 * messages. */
#ifndef TPROF_CONVERT_FAMILIES_MPI_CLOCK_FIT_H
#define TPROF_CONVERT_FAMILIES_MPI_CLOCK_FIT_H
#include "common/base/alloc.h"

#include <stdint.h>

/* No correction is steeper, so time keeps running forwards. */
#define LARGEST_DRIFT 0.5

struct correction {
    double offset, slope;
};

struct message_bound {
    double sent, received;
    uint32_t from, to; /* two different clocks */
};

struct clock_fit {
    ARRAY(struct message_bound) bounds;
    struct correction *corrections; /* the first stays 0 */
    size_t clocks;
    /* The time that a message is given at least, where there is range. It covers the messages that
     * were not sampled. */
    double margin;
};

static inline double correction_at(struct correction correction, double time)
{
    return correction.offset + correction.slope * time;
}

/* How much longer a message takes under `corrections` than without them. */
static inline double gain(const struct correction *corrections, const struct message_bound *bound)
{
    return correction_at(corrections[bound->to], bound->received) -
           correction_at(corrections[bound->from], bound->sent);
}

/* Places the clocks one by one, the most tightly bound first, each with as small a correction as
 * those before it allow. That usually settles the matter. */
void clock_fit_greedy(struct clock_fit *fit);

/* If a bound is still broken, as when messages go round in one direction, moves all corrections at
 * once until none is, or as few as it can achieve. */
void clock_fit_squares(struct clock_fit *fit);

#endif
