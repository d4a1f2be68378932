/* A library to preload, which stands in for a processor with two kinds of core. The processors
 * $BIG and $LITTLE have the counters of types 100 and 101, which ./devices describes. Each kind has
 * two counters. Every hardware event becomes the kernel's count of page faults on one processor, so
 * the counts and the enabled and running times are the kernel's own.
 *
 * With $OLD_KERNEL, no event can name its kind. While ./displaced exists, a group reads as empty
 * once, as a pinned one does that has lost its counters. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))
#define DEVICES "/sys/bus/event_source/"
#define FIRST_PERF_FD 256

int glob(const char *pattern, int flags, int (*on_error)(const char *, int), glob_t *found)
{
    if (strncmp(pattern, DEVICES, strlen(DEVICES)) == 0)
        pattern += strlen(DEVICES);
    return REAL(glob)(pattern, flags, on_error, found);
}

static long (*real_syscall)(long, ...);

static long open_hardware(struct perf_event_attr event, long tid, long leader, long flags)
{
    static __thread int members;
    unsigned kind = event.config >> 32;

    members = leader < 0 ? 1 : members + 1;
    if (members > 2 || (kind != 0 && getenv("OLD_KERNEL") != NULL)) {
        errno = EINVAL;
        return -1;
    }
    event.type = PERF_TYPE_SOFTWARE;
    event.config = PERF_COUNT_SW_PAGE_FAULTS;
    return real_syscall(SYS_perf_event_open, &event, tid,
                        atol(getenv(kind == 101 ? "LITTLE" : "BIG") ?: "0"), leader, flags);
}

long syscall(long number, ...)
{
    va_list list;
    long a[6];

    va_start(list, number);
    for (int i = 0; i < 6; i++)
        a[i] = va_arg(list, long);
    va_end(list);
    real_syscall = real_syscall ?: REAL(syscall);

    const struct perf_event_attr *event = (const void *)a[0];

    if (number == SYS_perf_event_open &&
        (event->type == PERF_TYPE_HARDWARE || event->type == PERF_TYPE_RAW))
        return open_hardware(*event, a[1], a[3], a[4]);
    if (number == SYS_read && a[0] >= FIRST_PERF_FD &&
        real_syscall(SYS_unlinkat, AT_FDCWD, "displaced", 0) == 0)
        return 0;
    return real_syscall(number, a[0], a[1], a[2], a[3], a[4], a[5]);
}
