/* The adapter for --collect samples, libtrace-samples.so. It gives each thread a sample timer, and
 * records a sample at each of the timer's signals. */
#include "common/base/perf.h"
#include "common/base/sys.h"
#include "libtrace/adapter.h"
#include "libtrace/sampler/sample_record.h"
#include "libtrace/sampler/sample_signal.h"
#include "libtrace/sampler/sample_timer.h"

#include <dirent.h>
#include <stdlib.h>

#define MAX_EARLY_THREADS 1024

static uint32_t period_ns;
static bool is_over;

/* The threads that existed before the sampler started: the main one, and any that a library's
 * constructor has created, as OpenBLAS's does. */
static struct early_thread {
    int tid;
    struct sample_timer timer;
} early_threads[MAX_EARLY_THREADS];
static size_t early_count;

static TPROF_THREAD_LOCAL struct {
    struct sample_timer timer;
    struct tprof_thread *thread; /* its location, once thread_begin has seen it */
    bool has_ended;
} this_thread;

static bool take_sample(const siginfo_t *info, void *context)
{
    struct tick tick = {.context = context, .thread = this_thread.thread, .period_ns = period_ns};

    tick.periods = sample_timer_periods(info, &tick.source);
    if (tick.periods == 0)
        return false;
    if (!this_thread.has_ended && !__atomic_load_n(&is_over, __ATOMIC_RELAXED) &&
        !tprof_is_paused())
        sample_record(&tick);
    return true;
}

static struct early_thread *as_early_thread(int tid)
{
    for (size_t i = 0; i < early_count; i++)
        if (__atomic_load_n(&early_threads[i].tid, __ATOMIC_RELAXED) == tid)
            return &early_threads[i];
    return NULL;
}

static void thread_begin(void)
{
    int tid = (int)SYS(gettid, 0);

    this_thread.thread = tprof_thread();
    sample_signal_unblock();
    if (as_early_thread(tid) == NULL)
        sample_timer_start(&this_thread.timer, tid, period_ns);
}

static void thread_end(void)
{
    struct early_thread *early = as_early_thread((int)SYS(gettid, 0));

    this_thread.has_ended = true;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    sample_timer_stop(early != NULL ? &early->timer : &this_thread.timer);
    if (early != NULL)
        __atomic_store_n(&early->tid, 0, __ATOMIC_RELAXED);
    sample_free_workspace();
}

static void add_early_thread(int tid)
{
    struct early_thread *early = &early_threads[early_count++];

    *early = (struct early_thread){.tid = tid};
    sample_timer_start(&early->timer, tid, period_ns);
}

static void start_early_threads(void)
{
    DIR *tasks = opendir("/proc/self/task");
    int own = (int)SYS(gettid, 0);

    add_early_thread(own);
    if (tasks == NULL)
        return;
    for (const struct dirent *task; early_count < MAX_EARLY_THREADS && (task = readdir(tasks));) {
        int tid = (int)strtol(task->d_name, NULL, 10);

        if (tid != 0 && tid != own)
            add_early_thread(tid);
    }
    closedir(tasks);
}

static void forked(void)
{
    sample_free_workspace();
    this_thread.timer = (struct sample_timer){0};
    this_thread.thread = NULL;
    early_count = 0;
    add_early_thread((int)SYS(gettid, 0));
}

static void process_end(void)
{
    __atomic_store_n(&is_over, true, __ATOMIC_RELAXED);
    if (!sample_signal_is_ours())
        tprof_note("Sampling ended early, when the program took SIGURG for itself.");
}

static void start(void)
{
    static const struct tprof_observer observer = {.thread_begin = thread_begin,
                                                   .thread_end = thread_end,
                                                   .forked = forked,
                                                   .new_site = sample_record_callers,
                                                   .process_end = process_end};
    const char *obstacle = perf_hardware_obstacle();

    period_ns = 1000000000 / tprof_settings()->sample_rate;
    tprof_property(PROPERTY_SAMPLE_RATE, "%u", tprof_settings()->sample_rate);
    if (obstacle != NULL)
        tprof_property(PROPERTY_NO_HARDWARE_COUNTERS, "%s", obstacle);
    sample_signal_install(take_sample);
    sample_signal_unblock();
    start_early_threads();
    tprof_observe(&observer);
}

__attribute__((constructor)) static void begin(void)
{
    if (!tprof_collects(TPROF_COLLECT_SAMPLES))
        return;

    int saved = errno;
    bool is_held = tprof_hold();

    if (sample_load_unwinder())
        start();
    if (is_held)
        tprof_release();
    errno = saved;
}
