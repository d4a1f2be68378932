/* Names constructs after their site, which is their place in the program. */
#include "libtrace/unwind/unwind.h"
#include "omp/gomp.h"
#include "omp/ompt/callbacks.h"
#include "omp/ompt/series.h"
#include "omp/runtime.h"

#include <string.h>

TPROF_THREAD_LOCAL const void *tprof_omp_site;

static atomic_bool may_lose_sites;

void sites_may_be_lost(void)
{
    if (!atomic_load_explicit(&may_lose_sites, memory_order_relaxed))
        atomic_store_explicit(&may_lose_sites, true, memory_order_relaxed);
}

static bool is_in_program(const void *site)
{
    return site != NULL && !object_holds(&observed_runtime, site) &&
           !object_holds(&swap_library, site);
}

/* Returns the call through which this thread has entered the runtime, or NULL. */
__attribute__((noinline)) static const void *caller_of_runtime(void)
{
    struct call_stack stack;
    bool has_passed_runtime = false;

    unwind(&stack, THIS_CALLER);
    for (uint32_t i = 0; i < stack.depth; i++) {
        if (!is_in_program((const void *)stack.frames[i]))
            has_passed_runtime = true;
        else if (has_passed_runtime)
            return (const void *)stack.frames[i];
    }
    return NULL;
}

const void *construct_site(struct omp_thread *self, const void *reported)
{
    const struct omp_frame *team = frames_team(self);

    if (tprof_omp_site != NULL) {
        reported = tprof_omp_site;
        tprof_omp_site = NULL;
    }
    if (!is_in_program(reported) && team != NULL && team->team.index == 0 &&
        atomic_load_explicit(&may_lose_sites, memory_order_relaxed))
        reported = caller_of_runtime();
    if (!is_in_program(reported))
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
    static _Atomic uintptr_t known[4096];
    _Atomic uintptr_t *slot = &known[(uintptr_t)site * UINT64_C(0x9e3779b97f4a7c15) >> 52];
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

/* A compiler may end a function by jumping to the runtime, which then reports the place from which
 * that function was called. The function's own start is the better answer. */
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

const void *last_call_site(struct omp_thread *self, const void *reported)
{
    const void *site = construct_site(self, reported);

    return site != NULL && site == reported ? see_through_tail_call(site) : site;
}

const void *taskloop_site(struct omp_thread *self, const void *reported)
{
    return construct_site(self, is_in_program(reported) ? reported : caller_of_runtime());
}

uint32_t construct_region(const char *name, const void *site, enum tprof_role role)
{
    return site != NULL ? tprof_region_at(name, site, TPROF_PARADIGM_OPENMP, role)
                        : tprof_region(name, TPROF_PARADIGM_OPENMP, role);
}
