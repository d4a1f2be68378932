#include "libtrace/record/filter.h"

#include "common/base/sys.h"
#include "libtrace/record/filter/library.h"
#include "libtrace/record/modules.h"
#include "libtrace/record/recorder.h"
#include "libtrace/record/signal_mask.h"

#include <dlfcn.h>
#include <pthread.h>

static const struct tprof_filter *filter;
static bool is_loaded, is_in_use;

/* The thread's state before it entered the filter, whose libraries must neither change anything in
 * the program nor be seen by the adapters. */
struct saved_state {
    bool is_held;
    int error_number, cancel_state;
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

/* Waits for its turn and loads the filter if needed. Returns false, with nothing to undo, if the
 * run has no filter. */
static bool enter_filter(struct saved_state *saved)
{
    if (tprof_settings()->filter == NULL)
        return false;
    *saved = (struct saved_state){tprof_hold(), errno, 0, signals_block()};
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &saved->cancel_state);
    while (__atomic_exchange_n(&is_in_use, true, __ATOMIC_ACQUIRE))
        SYS(sched_yield, 0);
    if (!is_loaded)
        load();
    return true;
}

static void leave_filter(const struct saved_state *saved)
{
    STORE(is_in_use, false);
    pthread_setcancelstate(saved->cancel_state, NULL);
    errno = saved->error_number;
    if (saved->is_held)
        tprof_release();
    signals_restore(saved->mask);
}

void filter_load(void)
{
    struct saved_state saved;

    if (enter_filter(&saved))
        leave_filter(&saved);
}

bool filter_excludes_function(const void *function)
{
    const struct module *module = module_at(function);
    struct saved_state saved;

    if (module == NULL || !enter_filter(&saved))
        return false;

    bool is_excluded = filter != NULL &&
                       filter->excludes_function(module->path, (uintptr_t)function - module->bias);

    leave_filter(&saved);
    return is_excluded;
}

bool filter_excludes_name(const char *name)
{
    struct saved_state saved;

    if (!enter_filter(&saved))
        return false;

    bool is_excluded = filter != NULL && filter->excludes_name(name);

    leave_filter(&saved);
    return is_excluded;
}

void filter_reset_after_fork(void)
{
    /* If another thread of the parent was in the filter, its tables may be half changed. */
    if (is_in_use)
        filter = NULL;
    is_in_use = false;
}
