/* The clocks that a spool's times come from. A "tick" is the unit of the processor's counter. Where
 * that counter is unusable or unwanted, `is_monotonic` is true, and a tick is a nanosecond of
 * CLOCK_MONOTONIC.
 *
 * A tick must be much shorter than an event, because an entry or exit that has the time of the one
 * before it is moved on by a tick. So one step of a slow counter is many ticks. */
#ifndef TPROF_FORMAT_CLOCK_H
#define TPROF_FORMAT_CLOCK_H
#include "common/base/compiler.h"
#include "common/format/process.h"

#include <stdbool.h>
#include <time.h>

#define NS_PER_SECOND 1000000000

static inline uint64_t clock_ns_of(struct timespec time)
{
    return (uint64_t)time.tv_sec * NS_PER_SECOND + (uint64_t)time.tv_nsec;
}

static inline uint64_t clock_ns(clockid_t clock)
{
    struct timespec now = {0};

    clock_gettime(clock, &now);
    return clock_ns_of(now);
}

/* The kernel's number for the clock of a thread's processor time. */
static inline clockid_t clock_of_thread(uint32_t tid)
{
    return (clockid_t)(~tid << 3 | 6);
}

/* A counter that may be slow has these two macros: its value, and its steps in a second. */
#ifdef __aarch64__
#define CLOCK_REGISTER(name)                                                                       \
    ({                                                                                             \
        uint64_t value;                                                                            \
        __asm__ volatile("mrs %0, " name : "=r"(value));                                           \
        value;                                                                                     \
    })
#define CLOCK_STEPS() CLOCK_REGISTER("cntvct_el0")
#define CLOCK_FREQUENCY() ((uint32_t)CLOCK_REGISTER("cntfrq_el0"))
#endif

/* One step of such a counter is 2 to this power of ticks. The first clock_anchor sets it. */
extern HIDDEN unsigned clock_step_bits;

/* The value for a counter of this frequency: the least that makes a tick no longer than 1 ns. */
unsigned clock_step_bits_for(uint32_t frequency);

/* The processor may read its counter a little early, so two readings can be out of order. */
static inline uint64_t clock_counter(void)
{
#if defined(CLOCK_STEPS)
    return CLOCK_STEPS() << __atomic_load_n(&clock_step_bits, __ATOMIC_RELAXED);
#elif defined(__x86_64__)
    return __builtin_ia32_rdtsc();
#else
    return clock_ns(CLOCK_MONOTONIC);
#endif
}

static inline uint64_t clock_ticks(bool is_monotonic)
{
    return UNLIKELY(is_monotonic) ? clock_ns(CLOCK_MONOTONIC) : clock_counter();
}

/* Whether the kernel trusts the processor's counter to agree between cores. */
bool clock_counter_is_usable(void);

/* Reads the ticks, the monotonic clock and the wall clock at nearly the same moment. */
struct spool_anchor clock_anchor(bool is_monotonic);

/* The ticks in a second, as measured between two anchors; 0 unless `last` is later. */
double clock_rate(const struct spool_anchor *first, const struct spool_anchor *last);

/* Adds to `time` the offset on the line through two known offsets, as OTF2's readers do. */
static inline uint64_t clock_on_line(const uint64_t times[2], const int64_t offsets[2],
                                     uint64_t time)
{
    double span = (double)(times[1] - times[0]);
    double drift = (double)(int64_t)((uint64_t)offsets[1] - (uint64_t)offsets[0]);
    double since = (double)(int64_t)(time - times[0]);

    return time + (uint64_t)offsets[0] +
           (uint64_t)(span > 0 ? __builtin_llrint(drift / span * since) : 0);
}

#endif
