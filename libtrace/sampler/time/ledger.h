/* A ledger holds the part of a thread's elapsed time that is in no sample yet. The thread's clocks
 * add to it and samples take from it, so the samples add up to the elapsed time, whichever signals
 * are lost. This is only arithmetic, in nanoseconds. A ledger starts as zeros. */
#ifndef TPROF_SAMPLER_TIME_LEDGER_H
#define TPROF_SAMPLER_TIME_LEDGER_H
#include "common/format/samples.h"

struct ledger {
    int64_t running; /* on a processor; negative if perf's clock has run ahead */
    int64_t off;     /* off it, but not yet known as asleep or starved */
    uint64_t asleep, starved;
    uint64_t remainders[SAMPLES_STATES]; /* taken, but less than a period */
};

/* What one stack is charged with. */
struct charge {
    uint64_t ns[SAMPLES_STATES];
};

/* What a timer has seen since the last signal that led to a sample. */
struct timer_report {
    bool has_perf;           /* the thread has a perf event, which alone measures its user time */
    uint64_t user;           /* the time that the signals of that event stand for */
    uint64_t kernel;         /* the estimate of the time in the kernel at this place */
    uint64_t user_or_kernel; /* without perf, the time of which `kernel` is a part */
};

void ledger_add(struct ledger *ledger, uint64_t elapsed, uint64_t running);

/* Counts up to `starved` of the time off the processor as starved, and the rest as asleep. */
void ledger_divide_off(struct ledger *ledger, uint64_t starved);

/* Takes the processor time of a timer's sample. Time that perf has missed is left for a sample in
 * the kernel, as long as it is less than `patience`. */
struct charge ledger_take_running(struct ledger *ledger, const struct timer_report *report,
                                  uint64_t patience);

/* Takes the time off the processor of a blocking call that lasted for `length`. A call that has not
 * slept gets nothing, unless it `is_yield`. */
struct charge ledger_take_wait(struct ledger *ledger, uint64_t length, bool is_yield);

/* Takes the time off the processor that is not `reserved` for such a call. */
struct charge ledger_take_off(struct ledger *ledger, uint64_t reserved, bool is_for_yield);

/* Turns time that was taken into whole periods, and keeps the remainder for the next time. */
uint64_t ledger_periods(struct ledger *ledger, enum samples_state state, uint64_t ns,
                        uint64_t period);

#endif
