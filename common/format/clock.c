#include "common/format/clock.h"

#include "common/base/sys.h"

#include <string.h>

unsigned clock_step_bits;

unsigned clock_step_bits_for(uint32_t frequency)
{
    unsigned bits = 0;

    while (frequency > 0 && (uint64_t)frequency << bits < NS_PER_SECOND)
        bits++;
    return bits;
}

/* All processes of a host find the same value, so their ticks can be compared. */
static void set_step_bits(void)
{
#ifdef CLOCK_STEPS
    if (LOAD(clock_step_bits) == 0)
        STORE(clock_step_bits, clock_step_bits_for(CLOCK_FREQUENCY()));
#endif
}

bool clock_counter_is_usable(void)
{
    char source[32];

#ifdef CLOCK_STEPS
    /* It is the firmware's job to set the frequency, and some fail to. */
    if (CLOCK_FREQUENCY() == 0)
        return false;
#endif
    sys_read_text("/sys/devices/system/clocksource/clocksource0/current_clocksource", source,
                  sizeof source);
    return strcmp(source, "tsc\n") == 0 || strcmp(source, "arch_sys_counter\n") == 0;
}

/* This takes the quickest of a few tries, which is the least likely to have been interrupted. */
struct spool_anchor clock_anchor(bool is_monotonic)
{
    struct spool_anchor best = {0};
    uint64_t least = UINT64_MAX;

    set_step_bits();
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
