/* An alarm sends a thread the sampler's signal now and then as it computes. It costs far less than
 * a sample timer, so a thread that may not be worth sampling has one until it is. */
#ifndef TPROF_SAMPLER_SAMPLE_ALARM_H
#define TPROF_SAMPLER_SAMPLE_ALARM_H
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

/* An alarm that is all zeros is stopped. */
struct sample_alarm {
    int timer;
    bool is_set;
};

/* Rings at the kernel's first tick after each `period_ns` of this thread's processor time. Returns
 * false if there is no timer, or if it could interrupt a system call. */
bool sample_alarm_start(struct sample_alarm *alarm, uint32_t period_ns);
void sample_alarm_stop(struct sample_alarm *alarm);

bool sample_alarm_has_sent(const siginfo_t *info);

#endif
