#include "libtrace/sampler/sample_alarm.h"

#include "common/base/sys.h"
#include "libtrace/adapter.h"

#include <stdlib.h>
#include <sys/utsname.h>

/* From this version on, Linux handles such timers only on the way back to user mode. */
#if defined(__x86_64__)
#define FIRST_HARMLESS_KERNEL 510
#else
#define FIRST_HARMLESS_KERNEL 516
#endif

/* Its address marks the alarms' signals. */
static char mark;

static bool is_harmless(void)
{
    struct utsname system;
    char *rest;

    if (SYS(uname, &system) != 0)
        return false;

    long major = strtol(system.release, &rest, 10);

    return *rest == '.' && major * 100 + strtol(rest + 1, NULL, 10) >= FIRST_HARMLESS_KERNEL;
}

bool sample_alarm_start(struct sample_alarm *alarm, uint32_t period_ns)
{
    struct timespec period = {.tv_nsec = period_ns};
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                             .sigev_signo = TPROF_BORROWED_SIGNAL,
                             .sigev_value.sival_ptr = &mark,
                             ._sigev_un._tid = (int)SYS(gettid, 0)};

    alarm->is_set =
        is_harmless() && SYS(timer_create, CLOCK_THREAD_CPUTIME_ID, &event, &alarm->timer) == 0;
    return alarm->is_set &&
           SYS(timer_settime, alarm->timer, 0, (&(struct itimerspec){period, period}), NULL) == 0;
}

void sample_alarm_stop(struct sample_alarm *alarm)
{
    if (alarm->is_set)
        SYS(timer_delete, alarm->timer);
    alarm->is_set = false;
}

bool sample_alarm_has_sent(const siginfo_t *info)
{
    return info->si_code == SI_TIMER && info->si_value.sival_ptr == &mark;
}
