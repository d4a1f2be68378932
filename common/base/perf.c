#include "common/base/perf.h"

#include "common/base/sys.h"

struct perf_event_attr perf_user_event(uint32_t type, uint64_t config)
{
    return (struct perf_event_attr){.size = sizeof(struct perf_event_attr),
                                    .type = type,
                                    .config = config,
                                    .exclude_kernel = 1,
                                    .exclude_hv = 1};
}

int perf_open(const struct perf_event_attr *event, int tid, int leader)
{
    return (int)SYS(perf_event_open, event, tid, -1, leader, PERF_FLAG_FD_CLOEXEC);
}

const char *perf_obstacle(int error)
{
    switch (-error) {
    case EACCES:
    case EPERM:
        return "forbidden by kernel.perf_event_paranoid or by a container's rules";
    case ENOSYS:
        return "the kernel has no perf events";
    case ENOMEM:
        return "the limit on locked memory (ulimit -l) is reached";
    case EMFILE:
    case ENFILE:
        return "too many files are open";
    default:
        return "this processor, or the virtual machine, has no such counter";
    }
}

const char *perf_hardware_obstacle(void)
{
    struct perf_event_attr event = perf_user_event(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS);

    event.disabled = 1;

    int fd = perf_open(&event, 0, -1);

    if (fd >= 0) {
        SYS(close, fd);
        return NULL;
    }
    return fd == -ENOENT ? "this machine offers no hardware counters" : perf_obstacle(fd);
}
