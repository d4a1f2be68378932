/* An alarm sends a thread the sampler's signal now and then as it computes. A thread that may not
 * be worth sampling has one until it is. It never interrupts a system call. */
#ifndef TPROF_SAMPLER_SAMPLE_ALARM_H
#define TPROF_SAMPLER_SAMPLE_ALARM_H
#include "libtrace/sampler/signal_source.h"

#include <signal.h>

/* Rings after each `period_ns` of this thread's processor time. It replaces an earlier alarm. */
void sample_alarm_start(struct signal_source *alarm, uint32_t period_ns);

bool sample_alarm_is_set(const struct signal_source *alarm);

/* Whether an alarm may have sent this signal, also one that was stopped since. */
bool sample_alarm_has_sent(const siginfo_t *info);

#endif
