/* A sample timer sends a thread SAMPLE_SIGNAL after each period of that thread's processor time. It
 * holds no descriptor, and neither fork nor exec passes it on. */
#ifndef TPROF_SAMPLER_SAMPLE_TIMER_H
#define TPROF_SAMPLER_SAMPLE_TIMER_H
#include "common/format/samples.h"

#include <signal.h>
#include <stdbool.h>

/* This signal is ignored by default, so a stray one harms no program, and it does not queue. */
#define SAMPLE_SIGNAL SIGURG

/* A timer that is all zeros is stopped. */
struct sample_timer {
    void *perf_page;
    int posix_timer;
    bool has_posix_timer;
};

/* Uses a perf event or else a POSIX timer, and tells the user of any failure. */
void sample_timer_start(struct sample_timer *timer, int tid, uint32_t period_ns);
void sample_timer_stop(struct sample_timer *timer);

/* How many periods a signal stands for: 0 if no timer sent it. */
uint32_t sample_timer_periods(const siginfo_t *info, enum samples_source *source);

#endif
