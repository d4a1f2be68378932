#include "memory/rate_limit.h"

#define SMALLEST_STEP 4096
#define STEPS_IN_PEAK 100
#define MANY_CHANGES 1024
/* How many records may be stored in a burst, and how many more are earned while the run's age grows
 * by the factor e. */
#define BURST_RECORDS 8192
#define RECORDS_PER_E_FOLD 4096
#define STEADY_AGE_TICKS (UINT64_C(1) << 36)
/* Credit is counted in fixed point, since floating point would raise the program's exception
 * flags. */
#define PARTS_PER_RECORD (UINT64_C(1) << 24)

static uint64_t step_of(const struct rate_limit *limit)
{
    uint64_t step = limit->stored_peak / STEPS_IN_PEAK;

    return step > SMALLEST_STEP ? step : SMALLEST_STEP;
}

static bool is_new_peak(const struct rate_limit *limit, uint64_t bytes)
{
    return bytes >= limit->stored_peak + step_of(limit);
}

bool rate_limit_note_size(struct rate_limit *limit, uint64_t bytes)
{
    uint64_t distance = bytes > limit->last_considered ? bytes - limit->last_considered
                                                       : limit->last_considered - bytes;

    if (bytes > limit->highest)
        limit->highest = bytes;
    return distance >= step_of(limit) || is_new_peak(limit, bytes) ||
           ++limit->changes % MANY_CHANGES == 1;
}

bool rate_limit_allows(struct rate_limit *limit, uint64_t bytes, uint64_t now)
{
    limit->last_considered = bytes;
    if (limit->first_time == 0)
        limit->first_time = limit->last_time = now;
    if (now > limit->last_time) {
        uint64_t age = now - limit->first_time;

        if (limit->is_steady && age > STEADY_AGE_TICKS)
            age = STEADY_AGE_TICKS;

        uint64_t earned = (uint64_t)((unsigned __int128)(now - limit->last_time) *
                                     RECORDS_PER_E_FOLD * PARTS_PER_RECORD / age);

        limit->spent = limit->spent > earned ? limit->spent - earned : 0;
        limit->last_time = now;
    }
    return limit->spent < BURST_RECORDS * PARTS_PER_RECORD || is_new_peak(limit, bytes);
}

uint64_t rate_limit_note_stored(struct rate_limit *limit, uint64_t bytes)
{
    uint64_t highest = limit->highest > bytes ? limit->highest : bytes;

    limit->last_considered = bytes;
    limit->highest = 0;
    if (highest > limit->stored_peak)
        limit->stored_peak = highest;
    return highest;
}

void rate_limit_spend(struct rate_limit *limit, uint64_t records)
{
    limit->spent += records * PARTS_PER_RECORD;
}
