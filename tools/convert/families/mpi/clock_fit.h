/* The arithmetic of aligning clocks. Each clock gets a correction that is a linear function of
 * time, such that each message arrives after it was sent. Times are in ticks, counted from some
 * moment amid the messages. */
#ifndef TPROF_CONVERT_FAMILIES_MPI_CLOCK_FIT_H
#define TPROF_CONVERT_FAMILIES_MPI_CLOCK_FIT_H
#include "common/base/alloc.h"

#include <stdint.h>

/* No slope is steeper than this, so that corrected time keeps running forwards. */
#define LARGEST_DRIFT 0.5

struct correction {
    double offset, slope;
};

/* After the corrections, `received` on clock `to` must not lie before `sent` on clock `from`. */
struct message_bound {
    double sent, received;
    uint32_t from, to; /* two different clocks */
};

struct clock_fit {
    ARRAY(struct message_bound) bounds;
    struct correction *corrections; /* one for each clock; the first stays 0 */
    size_t clocks;
    /* The least time that a message should take, where the bounds leave room for that. The margin
     * is for the messages that were not sampled, which may have been faster. */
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

/* Fits the clocks one by one, the most tightly bound first. Each gets as small a correction as
 * those before it allow. That is usually enough. */
void clock_fit_greedy(struct clock_fit *fit);

/* If a bound is still broken, as happens when messages go round in one direction, this changes all
 * corrections at once until none is broken, or as few as it can achieve. */
void clock_fit_squares(struct clock_fit *fit);

#endif
