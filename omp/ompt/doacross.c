/* The waits of a doacross loop, at `ordered depend(sink)`. OMPT reports only that one has ended, so
 * the runtime's entry point is wrapped. */
#include "omp/next.h"
#include "omp/ompt/callbacks.h"
#include "omp/runtime.h"

/* A loop passes this point in every iteration. A shorter call has not waited, and gets no event. */
#define WAITS_PER_SECOND 1000000

typedef void wait_function(void *location, int32_t thread, const int64_t *iteration);

static const char NAME[] = "__kmpc_doacross_wait";
static void *_Atomic real_wait;

/* Looks in the module that holds `address`, and in those that it needs. */
static void *find_from(const void *address, const char *name)
{
    Dl_info place;
    void *module =
        dladdr(address, &place) != 0 ? dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    void *function = module != NULL ? dlsym(module, name) : NULL;

    if (module != NULL)
        dlclose(module);
    return function;
}

void doacross_use_runtime(const void *address)
{
    real_wait = find_from(address, NAME);
    dlerror();
}

/* A runtime that starts no tool is looked for now. If it came with a plugin, it is not in the
 * global scope, and is found by a function that tprof does not define. */
static wait_function *function_for(const void *caller)
{
    if (find_next(&real_wait, NAME) == NULL)
        doacross_use_runtime(find_from(caller, "__kmpc_doacross_post"));
    return (wait_function *)(void *)real_wait;
}

static uint64_t shortest_wait(void)
{
    static _Atomic uint64_t ticks;

    if (ticks == 0)
        ticks = tprof_ticks_per_second() / WAITS_PER_SECOND + 1;
    return ticks;
}

TPROF_EXPORT wait_function __kmpc_doacross_wait;

void __kmpc_doacross_wait(void *location, int32_t thread, const int64_t *iteration)
{
    static const struct construct wait = {"omp doacross wait", TPROF_ROLE_ORDERED, FRAME_EXCLUSIVE};
    wait_function *real = function_for(CALLER);
    uint64_t start = tprof_now();

    real(location, thread, iteration);
    if (!runtime_is_observed() || tprof_now() - start < shortest_wait())
        return;

    struct omp_thread *self = omp_thread();

    if (self == NULL || !is_recording(self))
        return;
    tprof_stamp_at(self->location, start);
    construct_begin(self, wait, CALLER);
    stamp(self);
    construct_end(self, FRAME_EXCLUSIVE);
}
