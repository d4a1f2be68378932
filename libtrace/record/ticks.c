/* The recorder's clock as adapters see it: the time in ticks, and the ticks in a second. */
#include "common/format/clock.h"
#include "libtrace/record/process.h"

/* The clock's rate is measured over at least this time. */
#define MIN_CALIBRATION_NS 200000

uint64_t tprof_now(void)
{
    process_ensure_started();
    return recorder_now();
}

uint64_t tprof_ticks_per_second(void)
{
    struct spool_anchor now;

    process_ensure_started();
    if (recorder.is_monotonic || LOAD(recorder.phase) == PHASE_UNSTARTED)
        return NS_PER_SECOND;

    const struct spool_anchor *first = &LOAD(recorder.header)->first;

    do
        now = clock_anchor(false);
    while (now.monotonic_ns - first->monotonic_ns < MIN_CALIBRATION_NS &&
           now.ticks - first->ticks < UINT64_C(100) * MIN_CALIBRATION_NS);

    if (now.ticks <= first->ticks || now.monotonic_ns <= first->monotonic_ns)
        return NS_PER_SECOND;
    return (uint64_t)((unsigned __int128)(now.ticks - first->ticks) * NS_PER_SECOND /
                      (now.monotonic_ns - first->monotonic_ns));
}
