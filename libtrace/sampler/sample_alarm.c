#include "libtrace/sampler/sample_alarm.h"

#include "common/base/perf.h"
#include "common/base/sys.h"
#include "libtrace/adapter.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/utsname.h>

/* From this version on, Linux handles such timers only on the way back to user mode. */
#if defined(__x86_64__)
#define FIRST_HARMLESS_KERNEL 510
#else
#define FIRST_HARMLESS_KERNEL 516
#endif

/* Its address marks the alarms' signals. */
static char mark;
static TPROF_THREAD_LOCAL bool has_used_perf;

static bool is_harmless(void)
{
    struct utsname system;
    char *rest;

    if (SYS(uname, &system) != 0)
        return false;

    long major = strtol(system.release, &rest, 10);

    return *rest == '.' && major * 100 + strtol(rest + 1, NULL, 10) >= FIRST_HARMLESS_KERNEL;
}

static void start_timer(struct sample_alarm *alarm, int tid, uint32_t period_ns)
{
    struct timespec period = {.tv_nsec = period_ns};
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                             .sigev_signo = TPROF_BORROWED_SIGNAL,
                             .sigev_value.sival_ptr = &mark,
                             ._sigev_un._tid = tid};

    alarm->has_timer = SYS(timer_create, CLOCK_THREAD_CPUTIME_ID, &event, &alarm->timer) == 0;
    if (alarm->has_timer)
        SYS(timer_settime, alarm->timer, 0, (&(struct itimerspec){period, period}), NULL);
}

/* The mapping keeps the event alive once its descriptor is closed. */
static void start_event(struct sample_alarm *alarm, int tid, uint32_t period_ns)
{
    struct perf_event_attr event = perf_user_event(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK);

    event.sample_period = period_ns;

    int fd = perf_open(&event, tid, -1);

    if (fd < 0)
        return;
    has_used_perf = true;
    SYS(fcntl, fd, F_SETOWN_EX, (&(struct f_owner_ex){F_OWNER_TID, tid}));
    SYS(fcntl, fd, F_SETSIG, TPROF_BORROWED_SIGNAL);
    SYS(fcntl, fd, F_SETFL, O_ASYNC);

    long page = sys_map(fd, (size_t)getpagesize(), PROT_READ, MAP_SHARED);

    SYS(close, fd);
    alarm->perf_page = page >= 0 ? (void *)page : NULL;
}

void sample_alarm_start(struct sample_alarm *alarm, uint32_t period_ns)
{
    int tid = (int)SYS(gettid, 0);

    sample_alarm_stop(alarm);
    if (is_harmless())
        start_timer(alarm, tid, period_ns);
    else
        start_event(alarm, tid, period_ns);
}

void sample_alarm_stop(struct sample_alarm *alarm)
{
    if (alarm->has_timer)
        SYS(timer_delete, alarm->timer);
    if (alarm->perf_page != NULL)
        SYS(munmap, alarm->perf_page, getpagesize());
    *alarm = (struct sample_alarm){0};
}

bool sample_alarm_is_set(const struct sample_alarm *alarm)
{
    return alarm->has_timer || alarm->perf_page != NULL;
}

bool sample_alarm_has_sent(const siginfo_t *info)
{
    if (info->si_code == POLL_IN)
        return has_used_perf;
    return info->si_code == SI_TIMER && info->si_value.sival_ptr == &mark;
}
