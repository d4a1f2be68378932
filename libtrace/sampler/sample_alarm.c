#include "libtrace/sampler/sample_alarm.h"

#include "common/base/sys.h"
#include "libtrace/adapter.h"

/* Its address marks the alarms' signals. */
static char mark;
static TPROF_THREAD_LOCAL bool has_used_perf;

void sample_alarm_start(struct signal_source *alarm, uint32_t period_ns)
{
    struct timespec period = {.tv_nsec = period_ns};

    source_stop(alarm);
    if (!timers_are_harmless()) {
        has_used_perf = true;
        source_add_perf(alarm, period_ns);
    } else if (source_add_timer(alarm, CLOCK_THREAD_CPUTIME_ID, &mark) == 0) {
        SYS(timer_settime, alarm->timer, 0, (&(struct itimerspec){period, period}), NULL);
    }
}

bool sample_alarm_is_set(const struct signal_source *alarm)
{
    return alarm->has_timer || alarm->perf_page != NULL;
}

bool sample_alarm_has_sent(const siginfo_t *info)
{
    if (info->si_code == POLL_IN)
        return has_used_perf;
    return info->si_code == SI_TIMER && info->si_value.sival_ptr == &mark;
}
