#include "libtrace/sampler/time/clocks.h"

#include "common/base/bounds.h"
#include "common/base/compiler.h"
#include "common/base/single_threaded.h"
#include "common/base/sys.h"
#include "libtrace/adapter.h"
#include "libtrace/sampler/time/pace.h"

#include <sys/resource.h>

/* The low bits of the kernel's numbers for a thread's clocks: CPUCLOCK_PROF and CPUCLOCK_VIRT. */
#define ALL_TICKS 4
#define USER_TICKS 5
#define IS_PAUSED (UINT64_C(1) << 63)
#define UNKNOWN_DELAY UINT64_MAX
/* The mean wait after a preemption is that of about so many of the latest ones. */
#define REMEMBERED_PREEMPTIONS 8

static uint64_t period, tick_length, start_time;
static bool is_steady;
/* The sum of all pauses, or during one IS_PAUSED and the time at which clocks_unpaused stands. */
static uint64_t pauses;

uint64_t clocks_read(clockid_t clock)
{
    struct timespec now = {0};

    SYS(clock_gettime, clock, &now);
    return clock_ns_of(now);
}

uint64_t clocks_period(void)
{
    return period;
}

uint64_t clocks_interval(void)
{
    return is_steady ? period : pace_interval_at(clocks_read(CLOCK_BOOTTIME) - start_time);
}

uint64_t clocks_unpaused(uint64_t now)
{
    uint64_t state = LOAD(pauses);

    return state & IS_PAUSED ? state & ~IS_PAUSED : now - least_of(now, state);
}

static void set_paused(bool is_paused)
{
    uint64_t now = clocks_read(CLOCK_MONOTONIC), unpaused = clocks_unpaused(now);

    STORE(pauses, is_paused ? IS_PAUSED | unpaused : now - least_of(now, unpaused));
}

void clocks_change_pause(void)
{
    set_paused(!tprof_is_paused());
}

/* The thread 0 is the caller. */
static clockid_t thread_clock(int tid, unsigned kind)
{
    return (clockid_t)(~(uint32_t)tid << 3 | kind);
}

struct tick_counts clocks_read_ticks(void)
{
    uint64_t user = clocks_read(thread_clock(0, USER_TICKS));
    uint64_t all = clocks_read(thread_clock(0, ALL_TICKS));

    return (struct tick_counts){user, all - least_of(all, user)};
}

clockid_t clocks_ticks_of(int tid)
{
    return thread_clock(tid, ALL_TICKS);
}

uint64_t clocks_tick_length(void)
{
    return tick_length;
}

/* The file has the time on a processor, the time in its queue, and the number of turns. A kernel
 * that does not count them has no such file, or zeros in it. Opening it would race with what the
 * program's other threads do with their descriptors. */
static uint64_t read_run_delay(void)
{
    char text[72];
    uint64_t numbers[3] = {0};
    size_t length =
        is_single_threaded() ? sys_read_text("/proc/thread-self/schedstat", text, sizeof text) : 0;

    for (size_t at = 0, field = 0; at < length && field < 3; at++) {
        if (text[at] >= '0' && text[at] <= '9')
            numbers[field] = numbers[field] * 10 + (uint64_t)(text[at] - '0');
        else
            field++;
    }
    return numbers[2] > 0 ? numbers[1] : UNKNOWN_DELAY;
}

static void count_switches(struct switches *switches)
{
    struct rusage usage = {0};

    SYS(getrusage, RUSAGE_THREAD, &usage);
    switches->voluntary = usage.ru_nvcsw;
    switches->involuntary = usage.ru_nivcsw;
}

struct switches clocks_read_switches(void)
{
    struct switches switches = {.run_delay = read_run_delay(), .mean_wait = tick_length};

    count_switches(&switches);
    return switches;
}

void clocks_skip_preemptions(struct switches *last)
{
    if (last->run_delay == UNKNOWN_DELAY || !is_single_threaded()) {
        long voluntary = last->voluntary;

        count_switches(last);
        last->voluntary = voluntary;
    }
}

static void add_preemptions(struct switches *switches, uint64_t count, uint64_t waited)
{
    switches->mean_wait =
        (switches->mean_wait * switches->remembered + waited) / (switches->remembered + count);
    switches->remembered = least_of(switches->remembered + count, REMEMBERED_PREEMPTIONS);
    if (switches->run_delay != UNKNOWN_DELAY)
        switches->run_delay += waited;
}

/* A thread that has not left its processor at all has lost it to the host of a virtual machine or
 * to interrupts. That counts as starved, but is not in the kernel's delay. */
uint64_t clocks_starved_since(struct switches *last, uint64_t off)
{
    struct switches before = *last;

    count_switches(last);
    last->overslept = 0;

    uint64_t sleeps = (uint64_t)(last->voluntary - before.voluntary);
    uint64_t preemptions = (uint64_t)(last->involuntary - before.involuntary);

    if (sleeps == 0) {
        if (preemptions > 0)
            add_preemptions(last, preemptions, off);
        return off;
    }
    last->run_delay = read_run_delay();
    if (last->run_delay == UNKNOWN_DELAY || before.run_delay == UNKNOWN_DELAY)
        return least_of(off, preemptions * last->mean_wait + before.overslept);
    return least_of(off, last->run_delay - least_of(last->run_delay, before.run_delay));
}

void clocks_start(void)
{
    struct timespec resolution = {0};

    SYS(clock_getres, clocks_ticks_of(0), &resolution);
    tick_length = most_of(clock_ns_of(resolution), NS_PER_SECOND / 1000);
    period = NS_PER_SECOND / tprof_settings()->sample_rate;
    is_steady = tprof_settings()->samples_are_steady;
    start_time = clocks_read(CLOCK_BOOTTIME);
    set_paused(tprof_is_paused());
}
