#include "tools/tprof/topics/omp/advice.h"

#include "tools/tprof/topics/omp/openmp.h"

#include <string.h>

static void advise_on_regions(struct adviser *adviser, const struct openmp *openmp)
{
    EACH (region, openmp->regions) {
        double gain = trace_seconds(adviser->trace, region->gain);

        if (!region->is_nested && is_worth_advice(adviser, gain, MINOR_SHARE))
            *ARRAY_ADD(adviser->list) = (struct advice){
                "openmp_imbalance",
                "omp",
                gain,
                region->function,
                NONE,
                NONE,
                xasprintf("OpenMP imbalance: in %s, threads wait at barriers for %s of the time. "
                          "Share its work evenly, as with schedule(dynamic).",
                          label_of(adviser, region->function),
                          in_words(UNIT_FRACTION, region->imbalance / region->time).text)};
    }
}

static void advise_on_locks(struct adviser *adviser, const struct openmp *openmp)
{
    EACH (lock, openmp->locks) {
        const struct function *function = &adviser->trace->functions.items[lock->function];
        const char *site = trace_site_text(adviser->trace, lock->site);
        double gain = mean_seconds(adviser, lock->wait) / adviser->workers;

        if (function->paradigm == OTF2_PARADIGM_OPENMP &&
            is_worth_advice(adviser, gain, MINOR_SHARE))
            *ARRAY_ADD(adviser->list) = (struct advice){
                "lock_contention",
                "omp",
                gain,
                lock->function,
                lock->site,
                NONE,
                xasprintf("Contention: threads wait for each other in %s%s%s. Hold the lock for "
                          "less time, or give each thread data of its own.",
                          function->label, site != NULL ? " at " : "",
                          site != NULL ? basename(site) : "")};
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
