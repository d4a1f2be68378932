#include "libtrace/sampler/sample_timer.h"

#include "common/base/bounds.h"
#include "common/base/perf.h"
#include "common/base/sys.h"
#include "libtrace/adapter.h"
#include "libtrace/sampler/time/account.h"
#include "libtrace/sampler/time/pace.h"

#include <time.h>

/* Without a descriptor, a perf event's period cannot be changed. For the falling rate it is this
 * one, which keeps step with no round time, and only some of its signals become samples. */
#define FALLING_PERF_PERIOD (PACE_FIRST_INTERVAL + 37000)

/* Its address marks the POSIX timers' signals. */
static char timer_mark;

static TPROF_THREAD_LOCAL struct {
    struct tick_counts counts; /* at the latest reading */
    uint64_t counted;          /* their sum at the latest sample */
    uint64_t rest_end;         /* the sum at which the POSIX timer's rest ends; 0 if it has none */
    uint64_t perf_period, perf_signals, perf_goal, seed;
    bool has_perf, has_ticks, is_due, has_had_sample;
    struct timer_report report;
} seen;

const char *sample_timer_obstacle(void)
{
    if (timers_are_harmless())
        return NULL;

    struct signal_source trial = {0};

    if (source_add_perf(&trial, NS_PER_SECOND) != 0)
        return "perf events cannot be used, and this kernel's timers may interrupt system calls";
    source_stop(&trial);
    return NULL;
}

static int start_perf(struct sample_timer *timer, uint64_t period_ns)
{
    seen.perf_period = period_ns;
    return source_add_perf(&timer->source, period_ns);
}

/* Makes the timer fire at each tick from the `first` on. */
static int set_ticks(int timer, uint64_t first)
{
    uint64_t tick = clocks_tick_length(), wait = first * tick - tick / 2;
    struct itimerspec times = {.it_interval.tv_nsec = (long)(tick / 4),
                               .it_value = {(time_t)(wait / NS_PER_SECOND), wait % NS_PER_SECOND}};

    return (int)SYS(timer_settime, timer, 0, &times, NULL);
}

static int start_ticks(struct sample_timer *timer, int tid)
{
    return source_add_timer(&timer->source, clocks_ticks_of(tid), &timer_mark)
               ?: set_ticks(timer->source.timer, 1);
}

static int start_steady(struct sample_timer *timer, int tid, uint32_t period_ns)
{
    int error = start_perf(timer, period_ns);

    if (error == 0 && timers_are_harmless())
        start_ticks(timer, tid);
    if (error == 0 || start_ticks(timer, tid) != 0)
        return error;
    tprof_note("Samples come from a CPU-time timer, which fires only at the kernel's tick. "
               "Perf events cannot be used: %s.",
               perf_obstacle(error));
    return 0;
}

static int start_falling(struct sample_timer *timer, int tid)
{
    if (timers_are_harmless() && start_ticks(timer, tid) == 0)
        return 0;
    return start_perf(timer, FALLING_PERF_PERIOD);
}

static void begin_counting(struct sample_timer *timer)
{
    struct tick_counts counts = clocks_read_ticks();

    seen = (__typeof__(seen)){.counts = counts,
                              .counted = counts.user + counts.kernel,
                              .perf_period = seen.perf_period,
                              .seed = clocks_read(CLOCK_MONOTONIC),
                              .has_perf = timer->source.perf_page != NULL,
                              .has_ticks = timer->source.has_timer};
    account_open();
    timer->is_account_open = &account.is_open;
}

void sample_timer_start(struct sample_timer *timer, int tid, uint32_t period_ns)
{
    bool is_steady = tprof_settings()->samples_are_steady;
    int error = is_steady ? start_steady(timer, tid, period_ns) : start_falling(timer, tid);

    if (error == 0)
        begin_counting(timer);
    else if (is_steady)
        tprof_warn("some threads are not sampled: they got neither a perf event nor a timer");
    else
        tprof_note("Some threads were not sampled: they got no harmless timer.");
}

void sample_timer_stop(struct sample_timer *timer)
{
    source_stop(&timer->source);
    if (timer->is_account_open != NULL)
        STORE(*timer->is_account_open, false);
    *timer = (struct sample_timer){0};
}

static struct tick_counts ticks_since_reading(void)
{
    struct tick_counts before = seen.counts;

    seen.counts = clocks_read_ticks();
    return (struct tick_counts){seen.counts.user - least_of(seen.counts.user, before.user),
                                seen.counts.kernel - least_of(seen.counts.kernel, before.kernel)};
}

/* The counts show the mode of a tick only if they were also read at the tick before. So between two
 * samples, the timer rests until the last tick but one. */
static void rest_until_next_sample(int timer)
{
    uint64_t tick = clocks_tick_length();
    uint64_t ticks = pace_draw_steps(&seen.seed, account.interval, tick);

    if (ticks > 1 && set_ticks(timer, ticks - 1) == 0)
        seen.rest_end = seen.counted + (ticks - 1) * tick;
}

/* A signal that ends a rest late has waited for the end of a long system call. The tick that was to
 * be the sample has then passed in that call. */
static bool see_tick(int timer)
{
    struct tick_counts fresh = ticks_since_reading();
    uint64_t sum = seen.counts.user + seen.counts.kernel, here = fresh.user + fresh.kernel;

    if (seen.rest_end != 0) {
        here = sum - least_of(sum, seen.rest_end);
        seen.rest_end = 0;
        if (here < clocks_tick_length())
            return false;
    }
    if (here == 0)
        return false;

    uint64_t span = sum - least_of(sum, seen.counted);
    uint64_t kernel = (uint64_t)((unsigned __int128)span * least_of(fresh.kernel, here) / here);

    seen.report = (struct timer_report){seen.has_perf, 0, kernel, span};
    seen.counted = sum;
    rest_until_next_sample(timer);
    /* The thread may end before perf's first signal. */
    return !seen.has_perf || kernel > 0 || !seen.has_had_sample;
}

bool sample_timer_sees_kernel(void)
{
    return seen.has_ticks;
}

uint64_t sample_timer_unseen_kernel(void)
{
    return seen.has_ticks ? 0 : ticks_since_reading().kernel;
}

static bool see_perf(void)
{
    uint64_t period = seen.perf_period;

    if (++seen.perf_signals < seen.perf_goal)
        return false;
    seen.report = (struct timer_report){.has_perf = true,
                                        .user = seen.perf_signals * period,
                                        .kernel = sample_timer_unseen_kernel()};
    seen.perf_signals = 0;
    seen.perf_goal = pace_draw_steps(&seen.seed, account.interval, period);
    return true;
}

bool sample_timer_take_signal(const siginfo_t *info)
{
    if (info->si_code == SI_TIMER && info->si_value.sival_ptr == &timer_mark)
        seen.is_due = see_tick(info->si_timerid);
    else if (info->si_code == POLL_IN && seen.has_perf)
        seen.is_due = see_perf();
    else
        return false;
    seen.has_had_sample |= seen.is_due;
    return true;
}

bool sample_timer_is_due(struct timer_report *report)
{
    *report = seen.report;
    return seen.is_due;
}

enum samples_source sample_timer_source(void)
{
    return seen.has_perf ? SAMPLES_BY_PERF : SAMPLES_BY_TIMER;
}
