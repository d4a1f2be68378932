#include "libtrace/sampler/time/pace.h"

#include "common/base/bounds.h"

/* The interval is this part of the age, so the rate starts to fall after 20 seconds. */
#define INTERVALS_IN_AGE 5000

uint64_t pace_interval_at(uint64_t age)
{
    return least_of(most_of(age / INTERVALS_IN_AGE, PACE_FIRST_INTERVAL), PACE_LAST_INTERVAL);
}

/* A linear congruential generator, of which only the upper bits are used. */
static uint64_t draw_below(uint64_t *seed, uint64_t bound)
{
    *seed = *seed * UINT64_C(6364136223846793005) + 1;
    return (uint64_t)((unsigned __int128)*seed * bound >> 64);
}

uint64_t pace_draw(uint64_t *seed, uint64_t mean)
{
    return mean / 2 + draw_below(seed, mean);
}

uint64_t pace_draw_steps(uint64_t *seed, uint64_t mean, uint64_t step)
{
    if (mean <= step)
        return 1;

    uint64_t beyond_first = pace_draw(seed, mean - step);

    return 1 + (beyond_first + draw_below(seed, step)) / step;
}
