#include "common/format/clock.h"

#include "common/base/sys.h"

#include <string.h>

bool clock_counter_is_usable(void)
{
    char source[32];

    sys_read_text("/sys/devices/system/clocksource/clocksource0/current_clocksource", source,
                  sizeof source);
    return strcmp(source, "tsc\n") == 0 || strcmp(source, "arch_sys_counter\n") == 0;
}

/* This takes the quickest of a few tries, which is the least likely to have been interrupted. */
struct spool_anchor clock_anchor(bool is_monotonic)
{
    struct spool_anchor best = {0};
    uint64_t least = UINT64_MAX;

    for (int attempt = 0; attempt < 4; attempt++) {
        uint64_t before = clock_ticks(is_monotonic);
        uint64_t monotonic = clock_ns(CLOCK_MONOTONIC), wall = clock_ns(CLOCK_REALTIME);
        uint64_t took = clock_ticks(is_monotonic) - before;

        if (took < least) {
            least = took;
            best = (struct spool_anchor){is_monotonic ? monotonic : before + took / 2, monotonic,
                                         wall};
        }
    }
    return best;
}

double clock_rate(const struct spool_anchor *first, const struct spool_anchor *last)
{
    if (last->ticks <= first->ticks || last->monotonic_ns <= first->monotonic_ns)
        return 0;
    return (double)(last->ticks - first->ticks) /
           (double)(last->monotonic_ns - first->monotonic_ns) * 1e9;
}
