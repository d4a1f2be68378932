/* The adapter for samples, libtrace-samples.so. It decides which threads get a sample timer and
 * when, and records a sample at each of the timer's signals.
 *
 * A timer's first sample gives the process its files. So the threads of a process that may be a
 * mere helper wait with an alarm instead. */
#include "common/base/perf.h"
#include "common/base/sys.h"
#include "common/format/process.h"
#include "libtrace/adapter.h"
#include "libtrace/sampler/sample_record.h"
#include "libtrace/sampler/sample_threads.h"
#include "libtrace/sampler/sample_timer.h"
#include "libtrace/sampler/time/clocks.h"

#define SOON_NS 100000

static uint32_t period_ns;
static bool is_process_sampled, is_over;
static const char *reason_to_stand_back;

static TPROF_THREAD_LOCAL struct sampled_thread *this_thread;

static void say_why(void)
{
    tprof_property(PROPERTY_NOT_SAMPLED, "%s", reason_to_stand_back);
    if (__atomic_load_n(&is_process_sampled, __ATOMIC_RELAXED))
        tprof_note("Sampling stopped, because %s.", reason_to_stand_back);
    else
        tprof_note("No samples were taken, because %s.", reason_to_stand_back);
}

static void stand_back(const char *reason)
{
    __atomic_store_n(&is_over, true, __ATOMIC_RELAXED);
    sampled_threads_stop();
    reason_to_stand_back = reason;
    say_why();
}

static void describe_sampling(void)
{
    tprof_property(PROPERTY_SAMPLE_RATE, "%u", tprof_settings()->sample_rate);
    if (!tprof_settings()->samples_are_steady)
        return;

    const char *obstacle = perf_hardware_obstacle();

    tprof_property(PROPERTY_SAMPLES_ASKED_FOR, "true");
    if (obstacle != NULL)
        tprof_property(PROPERTY_NO_HARDWARE_COUNTERS, "%s", obstacle);
}

static void start_timer(struct sampled_thread *thread, void *unused)
{
    (void)unused;
    if (thread->location != NULL)
        return;
    source_stop(&thread->alarm);
    thread->location = tprof_thread_to_sample();
    if (thread->location == NULL)
        return;
    if (!__atomic_exchange_n(&is_process_sampled, true, __ATOMIC_RELAXED))
        describe_sampling();
    sample_timer_start(&thread->timer, (int)SYS(gettid, 0), period_ns);
}

static bool is_process_worth_it(void)
{
    return __atomic_load_n(&is_process_sampled, __ATOMIC_RELAXED) || tprof_is_program();
}

static void start_or_wait(struct sampled_thread *thread, void *unused)
{
    bool is_requested = tprof_settings()->samples_are_steady;

    if (is_process_worth_it() || (is_requested && tprof_has_files()))
        start_timer(thread, unused);
    else
        sample_alarm_start(&thread->alarm, is_requested ? SOON_NS : SPOOL_SHELL_CPU_NS);
}

/* `context` is NULL for the signal of an alarm. */
static void take_tick(struct sampled_thread *thread, void *context)
{
    if (sample_alarm_is_set(&thread->alarm)) {
        if (is_process_worth_it() || tprof_settings()->samples_are_steady ||
            !tprof_run_has_program())
            start_timer(thread, NULL);
    } else if (context != NULL && thread->location != NULL && !tprof_is_paused()) {
        sample_record(context);
    }
}

static bool take_signal(const void *info, void *context)
{
    bool is_of_timer = sample_timer_take_signal(info);

    if (!is_of_timer && !sample_alarm_has_sent(info))
        return false;
    if (this_thread != NULL && !__atomic_load_n(&is_over, __ATOMIC_RELAXED))
        sampled_thread_work(this_thread, take_tick, is_of_timer ? context : NULL);
    return true;
}

struct work {
    void (*call)(struct sampled_thread *, void *);
    void *argument;
};

static void work_aside(void *argument)
{
    const struct work *work = argument;

    sampled_thread_work(this_thread, work->call, work->argument);
}

/* The program may be on a small stack, and none of its handlers may run in the middle. */
static void work_on_this_thread(void (*call)(struct sampled_thread *, void *), void *argument)
{
    if (this_thread != NULL && !tprof_in_vfork_child())
        tprof_call_aside(work_aside, &(struct work){call, argument});
}

static void thread_begin(void)
{
    if (this_thread == NULL && tprof_signal_open_thread()) {
        this_thread = sampled_thread_new();
        work_on_this_thread(start_or_wait, NULL);
    }
}

static void stop_this_thread(void)
{
    work_on_this_thread(sampled_thread_stop, NULL);
}

static void restart_this_thread(void)
{
    work_on_this_thread(start_or_wait, NULL);
}

static void thread_end(void)
{
    struct sampled_thread *thread = this_thread;

    stop_this_thread();
    this_thread = NULL;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    if (thread != NULL)
        sampled_thread_free(thread);
    sample_free_workspace();
    tprof_signal_close_thread();
}

static void define_callers(struct sampled_thread *thread, void *region)
{
    (void)thread;
    sample_record_callers(*(const uint32_t *)region);
}

static void new_site(uint32_t region)
{
    if (__atomic_load_n(&is_process_sampled, __ATOMIC_RELAXED))
        work_on_this_thread(define_callers, &region);
}

static void forked(void)
{
    sample_free_workspace();
    sampled_threads_forget();
    this_thread = NULL;
    is_process_sampled = false;
    if (reason_to_stand_back == NULL)
        thread_begin();
}

static void process_end(void)
{
    if (!__atomic_exchange_n(&is_over, true, __ATOMIC_RELAXED) && !tprof_signal_is_borrowed()) {
        reason_to_stand_back = "the program took SIGURG with a direct system call";
        say_why();
    }
}

static const char *obstacle_to_default(void)
{
    if (tprof_settings()->counters != NULL)
        return "the counters would count their work; -c samples takes them nevertheless";
    return sample_timer_obstacle();
}

static void start(void)
{
    static const struct tprof_borrower borrower = {take_signal, stand_back};
    static const struct tprof_observer observer = {.thread_begin = thread_begin,
                                                   .thread_end = thread_end,
                                                   .forked = forked,
                                                   .kept = restart_this_thread,
                                                   .before_exec = stop_this_thread,
                                                   .exec_failed = restart_this_thread,
                                                   .new_site = new_site,
                                                   .process_end = process_end};

    period_ns = NS_PER_SECOND / tprof_settings()->sample_rate;
    reason_to_stand_back = tprof_settings()->samples_are_steady ? NULL : obstacle_to_default();
    reason_to_stand_back = reason_to_stand_back ?: tprof_signal_borrow(&borrower);
    if (reason_to_stand_back != NULL) {
        say_why();
    } else {
        tprof_observe(&observer);
        thread_begin();
    }
}

__attribute__((constructor)) static void begin(void)
{
    if (!tprof_collects(TPROF_COLLECT_SAMPLES))
        return;

    int saved = errno;
    bool is_held = tprof_hold();

    start();
    if (is_held)
        tprof_release();
    errno = saved;
}
