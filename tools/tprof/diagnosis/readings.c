#include "tools/tprof/diagnosis/readings.h"

#include <stdlib.h>

struct reading next_reading(struct readings *readings, const struct trace *trace)
{
    char *middle, *end;
    uint64_t distance = strtoull(readings->text, &middle, 10), value = strtoull(middle, &end, 10);
    double ticks = (readings->ms += (double)distance) / 1000 * (double)trace->ticks_per_second;

    if (end == middle || value >> 50 != 0 || ticks >= 0x1p62)
        return (struct reading){UINT64_MAX, 0};
    readings->text = end;
    return (struct reading){readings->start + (uint64_t)ticks, value};
}
