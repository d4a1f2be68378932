/* What sends a thread SAMPLE_SIGNAL for each period of its processor time. It holds no descriptor,
 * and neither fork nor exec passes it on. */
#ifndef TPROF_SAMPLER_SAMPLE_TIMER_H
#define TPROF_SAMPLER_SAMPLE_TIMER_H
#include "common/format/samples.h"

#include <signal.h>
#include <stdbool.h>

/* Its default action is none, so that a stray one harms no program, and it does not queue. */
#define SAMPLE_SIGNAL SIGURG

/* All zeros is stopped. */
struct ticker {
    void *perf_page;
    int timer;
    bool has_timer;
};

/* Uses a perf event or else a timer, and tells the user of any failure. */
void ticker_start(struct ticker *ticker, int tid, uint32_t period_ns);
void ticker_stop(struct ticker *ticker);

/* How many periods a signal stands for: 0 if no ticker sent it. */
uint32_t ticker_periods(const siginfo_t *info, enum samples_source *source);

#endif
