#include "tools/tprof/topics/omp/advice.h"

#include "tools/tprof/topics/omp/openmp.h"
#include "tools/tprof/topics/omp/thread_waits.h"

#include <math.h>
#include <string.h>

/* The seconds that a working thread waits for a lock. One of them always holds it. */
static double lock_wait(const struct adviser *adviser, const struct omp_lock *lock)
{
    if (activity_of(&adviser->trace->functions.items[lock->function]) != ACTIVITY_LOCK)
        return 0;
    return fmin(mean_seconds(adviser, lock->wait), (adviser->workers - 1) * adviser->window) /
           adviser->workers;
}

static double lock_waits_in(const struct adviser *adviser, const struct openmp *openmp,
                            uint32_t region)
{
    double seconds = 0;

    EACH (lock, openmp->locks)
        seconds += lock->region == region ? lock_wait(adviser, lock) : 0;
    return seconds;
}

/* A thread that a lock has held up comes late to the barrier, where the others may wait as long
 * again. That part of a region's imbalance is the lock's. */
static double lock_gain(const struct adviser *adviser, const struct openmp *openmp,
                        const struct omp_lock *lock)
{
    double own = lock_wait(adviser, lock);

    EACH (region, openmp->regions)
        if (region->function == lock->region && own > 0)
            return own + own * fmin(1, trace_seconds(adviser->trace, region->gain) /
                                           lock_waits_in(adviser, openmp, lock->region));
    return own;
}

static void advise_on_regions(struct adviser *adviser, const struct openmp *openmp)
{
    EACH (region, openmp->regions) {
        double gain = trace_seconds(adviser->trace, region->gain) -
                      lock_waits_in(adviser, openmp, region->function);

        if (!region->is_nested && is_worth_advice(adviser, gain, MINOR_SHARE))
            *ARRAY_ADD(adviser->list) = (struct advice){
                .kind = "openmp_imbalance",
                .command = "omp",
                .gain = gain,
                .function = region->function,
                .site = NONE,
                .rank = NONE,
                .text = xasprintf(
                    "OpenMP imbalance: in %s, threads wait at barriers for %s of the time. "
                    "Share its work evenly, as with schedule(dynamic) or smaller tasks.",
                    label_of(adviser, region->function),
                    in_words(UNIT_FRACTION, region->imbalance / region->time).text),
                .rests_on_waiting = true};
    }
}

static void advise_on_locks(struct adviser *adviser, const struct openmp *openmp)
{
    EACH (lock, openmp->locks) {
        const struct function *function = &adviser->trace->functions.items[lock->function];
        const char *site = trace_site_text(adviser->trace, lock->site);
        double gain = lock_gain(adviser, openmp, lock);

        if (is_worth_advice(adviser, gain, MINOR_SHARE))
            *ARRAY_ADD(adviser->list) = (struct advice){
                .kind = "lock_contention",
                .command = "omp",
                .gain = gain,
                .function = lock->function,
                .site = lock->site,
                .rank = NONE,
                .text = xasprintf(
                    "Contention: threads wait for each other in %s%s%s. Hold the lock for "
                    "less time, or give each thread data of its own.",
                    function->label, site != NULL ? " at " : "",
                    site != NULL ? basename(site) : ""),
                .rests_on_waiting = true};
    }
}

void advise_on_threads(struct adviser *adviser)
{
    const struct openmp *openmp = trace_result(adviser->trace, &openmp_analysis);

    if (adviser->workers <= 1)
        return;
    advise_on_regions(adviser, openmp);
    advise_on_locks(adviser, openmp);
}
