#include "libtrace/sampler/time/ledger.h"

#include "common/base/bounds.h"

static uint64_t positive(int64_t ns)
{
    return ns > 0 ? (uint64_t)ns : 0;
}

static uint64_t excess(uint64_t ns, uint64_t limit)
{
    return ns - least_of(ns, limit);
}

void ledger_add(struct ledger *ledger, uint64_t elapsed, uint64_t running)
{
    ledger->running += (int64_t)running;
    ledger->off += (int64_t)elapsed - (int64_t)running;
}

void ledger_divide_off(struct ledger *ledger, uint64_t starved)
{
    uint64_t off = positive(ledger->off);

    ledger->starved += least_of(off, starved);
    ledger->asleep += excess(off, starved);
    ledger->off -= (int64_t)off;
}

static struct charge divide_by_ticks(uint64_t running, const struct timer_report *report)
{
    uint64_t kernel = (uint64_t)((unsigned __int128)running * report->kernel /
                                 most_of(report->user_or_kernel, 1));

    return (struct charge){{[SAMPLES_COMPUTING] = running - kernel, [SAMPLES_IN_KERNEL] = kernel}};
}

/* The time in the kernel is what perf has missed, which is more exact than a count of ticks. The
 * ticks only say where it belongs. */
static struct charge divide_by_perf(int64_t running, const struct timer_report *report,
                                    uint64_t patience)
{
    uint64_t user = running > 0 ? report->user : 0;
    uint64_t missed = positive(running - (int64_t)user);
    uint64_t kernel = least_of(missed, report->kernel > 0 ? report->kernel + patience : 0);

    if (user > 0)
        user += excess(missed - kernel, patience);
    return (struct charge){{[SAMPLES_COMPUTING] = user, [SAMPLES_IN_KERNEL] = kernel}};
}

struct charge ledger_take_running(struct ledger *ledger, const struct timer_report *report,
                                  uint64_t patience)
{
    struct charge charge = report->has_perf ? divide_by_perf(ledger->running, report, patience)
                                            : divide_by_ticks(positive(ledger->running), report);

    ledger->running -= (int64_t)(charge.ns[SAMPLES_COMPUTING] + charge.ns[SAMPLES_IN_KERNEL]);
    return charge;
}

/* A call that has slept also answers for the wait for a processor after it. */
static struct charge share_of_wait(const struct ledger *ledger, uint64_t length, bool is_yield)
{
    uint64_t asleep = is_yield ? 0 : least_of(length, ledger->asleep);
    uint64_t starved = is_yield || asleep > 0 ? least_of(length - asleep, ledger->starved) : 0;

    return (struct charge){{[SAMPLES_ASLEEP] = asleep, [SAMPLES_STARVED] = starved}};
}

static struct charge take(struct ledger *ledger, struct charge charge)
{
    ledger->asleep -= charge.ns[SAMPLES_ASLEEP];
    ledger->starved -= charge.ns[SAMPLES_STARVED];
    return charge;
}

struct charge ledger_take_wait(struct ledger *ledger, uint64_t length, bool is_yield)
{
    return take(ledger, share_of_wait(ledger, length, is_yield));
}

struct charge ledger_take_off(struct ledger *ledger, uint64_t reserved, bool is_for_yield)
{
    struct charge kept = share_of_wait(ledger, reserved, is_for_yield);

    return take(ledger,
                (struct charge){{[SAMPLES_ASLEEP] = ledger->asleep - kept.ns[SAMPLES_ASLEEP],
                                 [SAMPLES_STARVED] = ledger->starved - kept.ns[SAMPLES_STARVED]}});
}

/* Half a period is added, so that the sum of the periods is rounded to the nearest. */
uint64_t ledger_periods(struct ledger *ledger, enum samples_state state, uint64_t ns,
                        uint64_t period)
{
    uint64_t before = ledger->remainders[state], after = before + ns;

    ledger->remainders[state] = after % period;
    return (after + period / 2) / period - (before + period / 2) / period;
}
