#include "memory/rate_limit.h"

#define SMALLEST_STEP 4096
#define STEPS_IN_PEAK 100
#define MANY_CHANGES 1024
/* In records: what may be stored in a burst, and what is earned while the run's age grows e-fold.
 */
#define CREDIT 8192
#define EARNINGS 4096
/* Credit is counted in such parts of a record. Floating point would raise the program's flags. */
#define PARTS (UINT64_C(1) << 24)

static uint64_t step_of(const struct pace *pace)
{
    uint64_t step = pace->stored_peak / STEPS_IN_PEAK;

    return step > SMALLEST_STEP ? step : SMALLEST_STEP;
}

static bool is_new_peak(const struct pace *pace, uint64_t bytes)
{
    return bytes >= pace->stored_peak + step_of(pace);
}

bool pace_notices(struct pace *pace, uint64_t bytes)
{
    uint64_t distance = bytes > pace->asked ? bytes - pace->asked : pace->asked - bytes;

    if (bytes > pace->highest)
        pace->highest = bytes;
    return distance >= step_of(pace) || is_new_peak(pace, bytes) ||
           ++pace->changes % MANY_CHANGES == 1;
}

bool pace_allows(struct pace *pace, uint64_t bytes, uint64_t now)
{
    pace->asked = bytes;
    if (pace->first_time == 0)
        pace->first_time = pace->last_time = now;
    if (now > pace->last_time) {
        uint64_t earned = (uint64_t)((unsigned __int128)(now - pace->last_time) * EARNINGS * PARTS /
                                     (now - pace->first_time));

        pace->spent = pace->spent > earned ? pace->spent - earned : 0;
        pace->last_time = now;
    }
    return pace->spent < CREDIT * PARTS || is_new_peak(pace, bytes);
}

uint64_t pace_store(struct pace *pace, uint64_t bytes)
{
    uint64_t highest = pace->highest > bytes ? pace->highest : bytes;

    pace->asked = bytes;
    pace->highest = 0;
    if (highest > pace->stored_peak)
        pace->stored_peak = highest;
    return highest;
}

void pace_spend(struct pace *pace, uint64_t records)
{
    pace->spent += records * PARTS;
}
