#include "libtrace/record/filter.h"

#include "common/base/sys.h"
#include "libtrace/record/filter/library.h"
#include "libtrace/record/modules.h"
#include "libtrace/record/recorder.h"

#include <dlfcn.h>
#include <pthread.h>

static const struct tprof_filter *filter;
static bool is_loaded, is_in_use;

/* What the filter's libraries must not change in the program, nor the adapters see. */
struct visit {
    bool is_held;
    int saved_errno, cancel_state;
    uint64_t mask;
};

static void load(void)
{
    static char path[PATH_MAX], error[PATH_MAX + 256];
    void *library = tprof_private_path(path, sizeof path, "libtrace-filter.so")
                        ? dlopen(path, RTLD_NOW | RTLD_LOCAL)
                        : NULL;
    const struct tprof_filter *found = library ? dlsym(library, TPROF_FILTER_SYMBOL) : NULL;

    if (found == NULL)
        tprof_warn("the filter is not applied: %s", dlerror());
    else if (!found->load(recorder.settings.filter, error, sizeof error))
        tprof_warn("%s; the filter is not applied", error);
    else
        filter = found;
    is_loaded = true;
}

static bool begin_visit(struct visit *visit)
{
    if (tprof_settings()->filter == NULL)
        return false;
    *visit = (struct visit){tprof_hold(), errno, 0, signals_block()};
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &visit->cancel_state);
    while (__atomic_exchange_n(&is_in_use, true, __ATOMIC_ACQUIRE))
        SYS(sched_yield, 0);
    if (!is_loaded)
        load();
    return true;
}

static void end_visit(const struct visit *visit)
{
    STORE(is_in_use, false);
    pthread_setcancelstate(visit->cancel_state, NULL);
    errno = visit->saved_errno;
    if (visit->is_held)
        tprof_release();
    signals_restore(visit->mask);
}

void filter_load(void)
{
    struct visit visit;

    if (begin_visit(&visit))
        end_visit(&visit);
}

bool filter_excludes_function(const void *function)
{
    const struct module *module = module_at(function);
    struct visit visit;

    if (module == NULL || !begin_visit(&visit))
        return false;

    bool is_excluded = filter != NULL &&
                       filter->excludes_function(module->path, (uintptr_t)function - module->bias);

    end_visit(&visit);
    return is_excluded;
}

bool filter_excludes_name(const char *name)
{
    struct visit visit;

    if (!begin_visit(&visit))
        return false;

    bool is_excluded = filter != NULL && filter->excludes_name(name);

    end_visit(&visit);
    return is_excluded;
}

void filter_reset_after_fork(void)
{
    /* A thread that the child does not have was changing the filter's tables. */
    if (is_in_use)
        filter = NULL;
    is_in_use = false;
}
