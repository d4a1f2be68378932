#include "tools/watch/rss.h"

#include <string.h>

#define FIRST_STEP_MS 16

static struct rss_reading higher(struct rss_reading earlier, struct rss_reading later)
{
    return later.bytes >= earlier.bytes ? later : earlier;
}

static void double_step(struct spool_pulse *pulse)
{
    for (size_t i = 0; i < RSS_STEPS / 2; i++)
        pulse->rss[i] = higher(pulse->rss[2 * i], pulse->rss[2 * i + 1]);
    memset(&pulse->rss[RSS_STEPS / 2], 0, sizeof pulse->rss / 2);
    pulse->rss_step_ms *= 2;
}

void rss_add(struct spool_pulse *pulse, struct rss_reading reading)
{
    pulse->rss_step_ms = pulse->rss_step_ms ?: FIRST_STEP_MS;
    while (reading.age_ms / pulse->rss_step_ms >= RSS_STEPS)
        double_step(pulse);

    struct rss_reading *kept = &pulse->rss[reading.age_ms / pulse->rss_step_ms];

    *kept = higher(*kept, reading);
}
