/* Names constructs after their site, which is their place in the program. */
#include "omp/gomp.h"
#include "omp/ompt/callbacks.h"
#include "omp/ompt/series.h"
#include "omp/runtime.h"

#include <string.h>

TPROF_THREAD_LOCAL const void *tprof_omp_site;

const void *construct_site(struct omp_thread *self, const void *reported)
{
    const struct omp_frame *team = frames_team(self);

    if (tprof_omp_site != NULL) {
        reported = tprof_omp_site;
        tprof_omp_site = NULL;
    }
    if (reported == NULL || object_holds(&observed_runtime, reported))
        return self->depth > 0 ? frames_top(self)->site : NULL;
    /* The runtime reports the closing barrier at its own site for the region, which may have been
     * corrected since. */
    if (team != NULL && team->team.series != NULL && reported == team->team.series->reported_site)
        return team->site;
    return reported;
}

#ifdef __x86_64__
/* Whether the direct call that returns to `site` enters a function rather than a linker's stub.
 * Every such stub jumps through a pointer within its first bytes. */
static bool enters_function(const void *site, const char *target)
{
    enum {
        STUB_BYTES = 12
    };
    static _Atomic uintptr_t known[256];
    _Atomic uintptr_t *slot = &known[(uintptr_t)site % 256];
    uintptr_t answer = atomic_load_explicit(slot, memory_order_relaxed);

    if (answer >> 1 != (uintptr_t)site) {
        struct loaded_object code = object_at(site);

        answer = (uintptr_t)site << 1 |
                 (object_holds(&code, target) && object_holds(&code, target + STUB_BYTES) &&
                  memmem(target, STUB_BYTES, "\xff\x25", 2) == NULL);
        atomic_store_explicit(slot, answer, memory_order_relaxed);
    }
    return answer & 1;
}

/* Clang may end a function by jumping to the runtime, which then reports the place from which that
 * function was called. The function's own start is the better answer. */
static const void *see_through_tail_call(const void *site)
{
    enum {
        CALL = 0xe8,
        CALL_BYTES = 5
    };
    const char *after = site;
    int32_t distance;

    if ((uint8_t)after[-CALL_BYTES] != CALL)
        return site;
    memcpy(&distance, after - sizeof distance, sizeof distance);
    return enters_function(site, after + distance) ? after + distance + 1 : site;
}
#else
#define see_through_tail_call(site) (site)
#endif

const void *region_site(struct omp_thread *self, const void *reported)
{
    const void *site = construct_site(self, reported);

    return site != NULL && site == reported ? see_through_tail_call(site) : site;
}

uint32_t construct_region(const char *name, const void *site, enum tprof_role role)
{
    return site != NULL ? tprof_region_at(name, site, TPROF_PARADIGM_OPENMP, role)
                        : tprof_region(name, TPROF_PARADIGM_OPENMP, role);
}
