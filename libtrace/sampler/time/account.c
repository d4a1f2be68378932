#include "libtrace/sampler/time/account.h"

#include "common/base/bounds.h"
#include "common/base/sys.h"
#include "libtrace/sampler/time/pace.h"

/* Less time off the processor is not worth asking the kernel about. */
#define LEAST_OFF_NS 250000
/* A sleep may last so much too long even on an idle processor. */
#define SLEEP_SLACK_NS 150000
/* How many intervals or ticks the time that perf has missed may wait for a tick in the kernel. */
#define PATIENCE 4
/* The interval changes slowly, so it is looked up only once in this time. */
#define INTERVAL_LIFE_NS 20000000

TPROF_THREAD_LOCAL struct account account;

static uint64_t ticks_per_second;

static uint64_t scaled(uint64_t value, uint64_t times, uint64_t over)
{
    return (uint64_t)((unsigned __int128)value * times / over);
}

uint64_t account_ns_of(uint64_t ticks)
{
    return scaled(ticks, NS_PER_SECOND, LOAD(ticks_per_second));
}

static void update_interval(void)
{
    account.interval = clocks_interval();
    account.long_wait = scaled(account.interval, LOAD(ticks_per_second), NS_PER_SECOND);
}

bool account_is_own(void)
{
    return account.is_open && account.tid == SYS(gettid, 0);
}

void account_open(void)
{
    if (LOAD(ticks_per_second) == 0)
        STORE(ticks_per_second, tprof_ticks_per_second());
    account = (struct account){.tid = (int)SYS(gettid, 0),
                               .switches = clocks_read_switches(),
                               .time = clocks_read(CLOCK_MONOTONIC),
                               .cpu_time = clocks_read(CLOCK_THREAD_CPUTIME_ID)};
    account.unpaused_time = clocks_unpaused(account.time);
    account.first_cpu_time = account.cpu_time;
    account.seed = account.time;
    account.opened_at = account.explained_until = tprof_now();
    update_interval();
    account.goal = pace_draw(&account.seed, account.long_wait);
    STORE(account.is_open, true);
}

static uint64_t advance(uint64_t *clock, uint64_t now)
{
    uint64_t passed = now - least_of(now, *clock);

    *clock += passed;
    return passed;
}

/* Another thread has paused the process, at a time of which this thread's clocks know nothing. Had
 * it run for more than two intervals outside the pause, it would have had a sample. */
static void add_across_pause(uint64_t elapsed, uint64_t unpaused, uint64_t running)
{
    uint64_t off = elapsed - least_of(elapsed, running);
    uint64_t starved = clocks_starved_since(&account.switches, off);
    uint64_t most = 2 * most_of(account.interval, clocks_tick_length());

    ledger_add(&account.ledger, unpaused, least_of(least_of(running, unpaused), most));
    if (account.ledger.off > 0)
        ledger_divide_off(&account.ledger,
                          scaled((uint64_t)account.ledger.off, starved, most_of(off, 1)));
}

void account_update(void)
{
    uint64_t running = advance(&account.cpu_time, clocks_read(CLOCK_THREAD_CPUTIME_ID));
    uint64_t elapsed = advance(&account.time, clocks_read(CLOCK_MONOTONIC));
    uint64_t unpaused = advance(&account.unpaused_time, clocks_unpaused(account.time));

    if (account.time % INTERVAL_LIFE_NS < elapsed)
        update_interval();
    if (unpaused + LEAST_OFF_NS < elapsed) {
        add_across_pause(elapsed, unpaused, running);
        return;
    }
    ledger_add(&account.ledger, unpaused, least_of(running, unpaused + LEAST_OFF_NS));
    if (account.ledger.off >= LEAST_OFF_NS)
        ledger_divide_off(&account.ledger,
                          clocks_starved_since(&account.switches, (uint64_t)account.ledger.off));
    else
        clocks_skip_preemptions(&account.switches);
}

void account_add_timed_sleep(uint64_t length, uint64_t asked_ns)
{
    uint64_t ns = account_ns_of(length);

    account.switches.overslept += ns - least_of(ns, asked_ns + SLEEP_SLACK_NS);
}

static uint64_t take_goals(void)
{
    uint64_t reached = 0;

    while (account.short_waits >= account.goal) {
        reached += account.goal;
        account.short_waits -= account.goal;
        account.goal = pace_draw(&account.seed, account.long_wait);
    }
    return reached;
}

struct charge account_take_wait(const struct wait *wait)
{
    uint64_t length = account_is_long(wait) ? wait->end - wait->start : take_goals();

    account_update();
    account.wait_signals = 0;
    return ledger_take_wait(&account.ledger, account_ns_of(length), account.was_yield);
}

static struct charge with_time_off(struct charge charge)
{
    struct charge off =
        ledger_take_off(&account.ledger, account_ns_of(account.short_waits), account.was_yield);

    charge.ns[SAMPLES_ASLEEP] = off.ns[SAMPLES_ASLEEP];
    charge.ns[SAMPLES_STARVED] = off.ns[SAMPLES_STARVED];
    return charge;
}

uint64_t account_take_unexplained(void)
{
    struct charge charge = with_time_off((struct charge){0});

    account.ledger.starved += charge.ns[SAMPLES_STARVED];
    return charge.ns[SAMPLES_ASLEEP];
}

uint64_t account_patience(void)
{
    return PATIENCE * most_of(account.interval, clocks_tick_length());
}

struct charge account_take_sample(const struct timer_report *report)
{
    account_update();

    struct charge charge = ledger_take_running(&account.ledger, report, account_patience());

    if (account.wait_signals == 0)
        return with_time_off(charge);
    account.wait_signals--;
    return charge;
}

/* More processor time than a few intervals means that the timer's signals have not arrived. */
struct charge account_take_rest(uint64_t unseen_kernel, uint64_t *lost)
{
    account_update();

    struct charge charge = ledger_take_running(&account.ledger, &(struct timer_report){0}, 0);

    charge.ns[SAMPLES_IN_KERNEL] = least_of(charge.ns[SAMPLES_COMPUTING], unseen_kernel);
    charge.ns[SAMPLES_COMPUTING] -= charge.ns[SAMPLES_IN_KERNEL];
    *lost =
        charge.ns[SAMPLES_COMPUTING] - least_of(charge.ns[SAMPLES_COMPUTING], account_patience());
    charge.ns[SAMPLES_COMPUTING] -= *lost;
    return with_time_off(charge);
}

bool account_is_brief(void)
{
    return account.cpu_time - account.first_cpu_time < clocks_tick_length();
}
