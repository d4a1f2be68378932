#include "libtrace/sampler/sample_timer.h"

#include "common/base/perf.h"
#include "common/base/sys.h"
#include "common/format/clock.h"
#include "libtrace/adapter.h"

#include <sys/mman.h>
#include <time.h>

#define NS_PER_SECOND 1000000000

/* Its address marks our timers' signals. */
static char timer_mark;

/* Only user mode is sampled, because a signal in kernel mode would interrupt the system call. The
 * mapping keeps the event alive once its descriptor is closed. */
static int start_perf(struct sample_timer *timer, int tid, uint32_t period_ns)
{
    struct perf_event_attr event = perf_user_event(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK);

    event.sample_period = period_ns;

    int fd = perf_open(&event, tid, -1);

    if (fd < 0)
        return fd;
    SYS(fcntl, fd, F_SETOWN_EX, (&(struct f_owner_ex){F_OWNER_TID, tid}));
    SYS(fcntl, fd, F_SETSIG, SAMPLE_SIGNAL);
    SYS(fcntl, fd, F_SETFL, O_ASYNC);

    long page = syscall(SYS_mmap, NULL, (long)getpagesize(), PROT_READ, MAP_SHARED, fd, 0L);

    SYS(close, fd);
    timer->perf_page = page != -1 ? (void *)page : NULL;
    return page != -1 ? 0 : -ENOMEM;
}

static bool start_posix_timer(struct sample_timer *timer, int tid, uint32_t period_ns)
{
    clockid_t clock = clock_of_thread((uint32_t)tid);
    struct timespec period = {period_ns / NS_PER_SECOND, period_ns % NS_PER_SECOND};
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                             .sigev_signo = SAMPLE_SIGNAL,
                             .sigev_value.sival_ptr = &timer_mark,
                             ._sigev_un._tid = tid};

    timer->has_posix_timer = SYS(timer_create, clock, &event, &timer->posix_timer) == 0;
    return timer->has_posix_timer && SYS(timer_settime, timer->posix_timer, 0,
                                         (&(struct itimerspec){period, period}), NULL) == 0;
}

void sample_timer_start(struct sample_timer *timer, int tid, uint32_t period_ns)
{
    int error = start_perf(timer, tid, period_ns);

    if (error == 0 || error == -ESRCH)
        return;
    if (start_posix_timer(timer, tid, period_ns))
        tprof_note("Samples come from a CPU-time timer, which fires only at the kernel's tick. "
                   "Perf events cannot be used: %s.",
                   perf_obstacle(error));
    else
        tprof_warn("some threads are not sampled: they got neither a perf event nor a timer");
}

void sample_timer_stop(struct sample_timer *timer)
{
    if (timer->perf_page != NULL)
        SYS(munmap, timer->perf_page, getpagesize());
    if (timer->has_posix_timer)
        SYS(timer_delete, timer->posix_timer);
    *timer = (struct sample_timer){0};
}

uint32_t sample_timer_periods(const siginfo_t *info, enum samples_source *source)
{
    if (info->si_code == SI_TIMER && info->si_value.sival_ptr == &timer_mark) {
        *source = SAMPLES_BY_TIMER;
        return 1 + (uint32_t)info->si_overrun;
    }
    *source = SAMPLES_BY_PERF;
    return info->si_code == POLL_IN;
}
