#include "libtrace/sampler/signal_source.h"

#include "common/base/perf.h"
#include "common/base/sys.h"
#include "libtrace/adapter.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/utsname.h>

/* The first kernel with CONFIG_POSIX_CPU_TIMERS_TASK_WORK, which sends the signal of a timer on
 * processor time only on the way back to user mode. */
#define KERNEL(major, minor) ((major)*1000 + (minor))
#if defined(__x86_64__)
#define FIRST_HARMLESS_KERNEL KERNEL(5, 10)
#else
#define FIRST_HARMLESS_KERNEL KERNEL(5, 16)
#endif

bool timers_are_harmless(void)
{
    struct utsname system;
    char *end;

    if (SYS(uname, &system) != 0)
        return false;

    long major = strtol(system.release, &end, 10);

    return *end == '.' && KERNEL(major, strtol(end + 1, NULL, 10)) >= FIRST_HARMLESS_KERNEL;
}

/* Only user mode is sampled, because a signal in kernel mode would interrupt the system call. The
 * mapping keeps the event alive once its descriptor is closed. */
int source_add_perf(struct signal_source *source, uint64_t period_ns)
{
    struct perf_event_attr event = perf_user_event(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK);
    int tid = (int)SYS(gettid, 0);

    event.sample_period = period_ns;

    int fd = perf_open(&event, tid, -1);

    if (fd < 0)
        return fd;
    SYS(fcntl, fd, F_SETOWN_EX, (&(struct f_owner_ex){F_OWNER_TID, tid}));
    SYS(fcntl, fd, F_SETSIG, TPROF_BORROWED_SIGNAL);
    SYS(fcntl, fd, F_SETFL, O_ASYNC);

    long page = sys_map(fd, (size_t)getpagesize(), PROT_READ, MAP_SHARED);

    SYS(close, fd);
    source->perf_page = page >= 0 ? (void *)page : NULL;
    return page >= 0 ? 0 : -ENOMEM;
}

int source_add_timer(struct signal_source *source, clockid_t clock, void *mark)
{
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                             .sigev_signo = TPROF_BORROWED_SIGNAL,
                             .sigev_value.sival_ptr = mark,
                             ._sigev_un._tid = (int)SYS(gettid, 0)};
    int error = (int)SYS(timer_create, clock, &event, &source->timer);

    source->has_timer = error == 0;
    return error;
}

void source_stop(struct signal_source *source)
{
    if (source->perf_page != NULL)
        SYS(munmap, source->perf_page, getpagesize());
    if (source->has_timer)
        SYS(timer_delete, source->timer);
    *source = (struct signal_source){0};
}
