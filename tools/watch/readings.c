#include "tools/watch/readings.h"

#include <string.h>

#define FIRST_STEP_MS 16

static struct spool_reading higher(struct spool_reading earlier, struct spool_reading later)
{
    return later.value >= earlier.value ? later : earlier;
}

static void double_step(struct spool_readings *readings)
{
    for (size_t i = 0; i < READING_STEPS / 2; i++)
        readings->steps[i] = higher(readings->steps[2 * i], readings->steps[2 * i + 1]);
    memset(&readings->steps[READING_STEPS / 2], 0, sizeof readings->steps / 2);
    readings->step_ms *= 2;
}

void readings_add(struct spool_readings *readings, struct spool_reading reading)
{
    readings->step_ms = readings->step_ms ?: FIRST_STEP_MS;
    while (reading.age_ms / readings->step_ms >= READING_STEPS)
        double_step(readings);

    struct spool_reading *kept = &readings->steps[reading.age_ms / readings->step_ms];

    *kept = higher(*kept, reading);
}
