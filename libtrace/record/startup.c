/* The constructor of libtrace.so: it starts the recorder and loads the optional adapters. */
#include "common/base/sys.h"
#include "libtrace/record/converter.h"
#include "libtrace/record/filter.h"
#include "libtrace/record/lock.h"
#include "libtrace/record/process.h"
#include "libtrace/record/process_files.h"
#include "libtrace/record/result.h"
#include "libtrace/record/setup/libraries.h"
#include "libtrace/record/setup/setup.h"
#include "libtrace/record/shutdown.h"
#include "libtrace/record/signal_loan.h"
#include "libtrace/record/watcher.h"

#include <dlfcn.h>
#include <pthread.h>

static bool has_begun;

/* A program built with tracecc has only the default adapters linked in. */
static void load_adapter(const char *what, const char *library, bool needs_preload)
{
    static char path[PATH_MAX];

    if (!tprof_private_path(path, sizeof path, library))
        return;
    if (!sys_exists(path))
        tprof_warn("%s cannot be recorded: this tprof was built without it", what);
    else if (needs_preload && dlopen(path, RTLD_LAZY | RTLD_NOLOAD) == NULL)
        tprof_warn("%s can be recorded only under tracerun", what);
    else if (!needs_preload && dlopen(path, RTLD_NOW | RTLD_LOCAL) == NULL)
        tprof_warn("%s cannot be recorded: %s", what, dlerror());
}

/* If the recorder is loaded late, as by dlopen, the C library's empty hooks take precedence.
 * Returns the file whose hooks do, or NULL. */
static const char *file_with_other_hooks(void)
{
    Dl_info ours, found;

    return dladdr(&recorder, &ours) != 0 &&
                   dladdr(dlsym(RTLD_DEFAULT, "__cyg_profile_func_enter"), &found) != 0 &&
                   found.dli_fbase != ours.dli_fbase
               ? found.dli_fname
               : NULL;
}

static void check_hooks(void)
{
    const char *file = file_with_other_hooks();

    if (file != NULL)
        tprof_warn("functions are not recorded, because the hooks of %s come first; link the "
                   "program with tracecc, or start it under tracerun",
                   file);
}

static void load_adapters(void)
{
    for (int i = TPROF_FIRST_OPTIONAL_COLLECTOR; i < TPROF_COLLECTORS; i++)
        if (tprof_collects(i))
            load_adapter(collector_table[i].name, collector_table[i].library,
                         collector_table[i].needs_preload);
    if (recorder.settings.counters != NULL)
        load_adapter("counters", TPROF_COUNTERS_LIBRARY, false);
}

static void prepare_for_exit_and_fork(void)
{
    bool is_held = tprof_hold();

    converter_locate();
    shutdown_register(file_with_other_hooks() != NULL);
    pthread_atfork(NULL, NULL, process_start_or_restart);
    if (is_held)
        tprof_release();
}

__attribute__((constructor)) static void start_up(void)
{
    int saved = errno;

    STORE(has_begun, true);
    process_start();
    if (LOAD(recorder.phase) != PHASE_OFF)
        prepare_for_exit_and_fork();
    recorder_lock();
    watcher_locate();
    process_open_files_if_first();
    result_export();
    watcher_export();
    if (recorder.phase != PHASE_OFF)
        setup_store_variables();
    recorder_unlock();
    if (LOAD(recorder.phase) != PHASE_OFF) {
        libraries_start();
        check_hooks();
        filter_load();
        load_adapters();
    }
    errno = saved;
}

/* A library's constructor may create threads before ours has run, as OpenBLAS's does. Opening the
 * sampler runs its constructor and ours now, so that it sees those threads begin. */
void tprof_before_new_thread(void)
{
    static char path[PATH_MAX];
    int saved = errno;

    if (!__atomic_exchange_n(&has_begun, true, __ATOMIC_RELAXED) &&
        tprof_collects(TPROF_COLLECT_SAMPLES) &&
        tprof_private_path(path, sizeof path, collector_table[TPROF_COLLECT_SAMPLES].library) &&
        sys_exists(path))
        dlopen(path, RTLD_NOW | RTLD_LOCAL);
    loan_before_new_thread();
    errno = saved;
}
