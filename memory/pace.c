#include "memory/pace.h"

#define SMALLEST_STEP 4096
#define STEPS_IN_PEAK 100
#define MANY_CHANGES 1024
/* In records: what may be stored in a burst, and what is earned while the run's age grows e-fold.
 */
#define CREDIT 8192
#define EARNINGS 4096

static uint64_t step_of(const struct pace *pace)
{
    uint64_t step = pace->stored_peak / STEPS_IN_PEAK;

    return step > SMALLEST_STEP ? step : SMALLEST_STEP;
}

bool pace_notices(struct pace *pace, uint64_t bytes)
{
    uint64_t distance = bytes > pace->stored ? bytes - pace->stored : pace->stored - bytes;

    if (bytes > pace->highest)
        pace->highest = bytes;
    return distance >= step_of(pace) || ++pace->changes % MANY_CHANGES == 1;
}

bool pace_allows(struct pace *pace, uint64_t bytes, uint64_t now)
{
    if (pace->first_time == 0)
        pace->first_time = pace->last_time = now;
    if (now > pace->last_time) {
        double earned =
            EARNINGS * (double)(now - pace->last_time) / (double)(now - pace->first_time);

        pace->spent = pace->spent > earned ? pace->spent - earned : 0;
        pace->last_time = now;
    }
    return pace->spent < CREDIT || bytes >= pace->stored_peak + step_of(pace);
}

uint64_t pace_store(struct pace *pace, uint64_t bytes)
{
    uint64_t highest = pace->highest > bytes ? pace->highest : bytes;

    pace->stored = bytes;
    pace->highest = 0;
    if (highest > pace->stored_peak)
        pace->stored_peak = highest;
    return highest;
}

void pace_spend(struct pace *pace, uint64_t records)
{
    pace->spent += (double)records;
}
