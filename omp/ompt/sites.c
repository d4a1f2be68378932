/* Naming constructs after their place in the program. */
#include "omp/gomp.h"
#include "omp/ompt/callbacks.h"
#include "omp/ompt/series.h"
#include "omp/runtime.h"

TPROF_THREAD_LOCAL const void *tprof_omp_site;

const void *construct_site(struct omp_thread *self, const void *reported)
{
    const struct frame *team = frames_team(self);

    if (tprof_omp_site != NULL) {
        reported = tprof_omp_site;
        tprof_omp_site = NULL;
    }
    if (reported == NULL || object_holds(&observed_runtime, reported))
        return self->depth > 0 ? frames_top(self)->site : NULL;
    /* After a swap, what libomp takes for the region's own place lies in libtrace-gomp. */
    if (team != NULL && team->team.series != NULL && reported == team->team.series->reported_site)
        return team->site;
    return reported;
}

uint32_t construct_region(const char *name, const void *site, enum tprof_role role)
{
    return site != NULL ? tprof_region_at(name, site, TPROF_PARADIGM_OPENMP, role)
                        : tprof_region(name, TPROF_PARADIGM_OPENMP, role);
}
