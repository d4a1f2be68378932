#include "libtrace/sampler/counter_set.h"

#include "common/base/perf.h"
#include "common/base/sys.h"
#include "libtrace/sampler/counter_papi.h"

#include <sys/ioctl.h>
#include <sys/resource.h>
#include <time.h>

/* Lower descriptors are left to the program. */
#define FIRST_FD 256
#define TOO_MANY "the processor has too few free counters for them"

static int move_up(int fd)
{
    int high = (int)SYS(fcntl, fd, F_DUPFD_CLOEXEC, FIRST_FD);

    if (high >= 0)
        SYS(close, fd);
    return high >= 0 ? high : fd;
}

/* The program may have closed the descriptor, and opened a file of its own with that number. */
static bool is_still_ours(const struct meter *meter, uint32_t index)
{
    uint64_t id = 0;

    return SYS(ioctl, meter->perf[index].fd, PERF_EVENT_IOC_ID, &id) == 0 &&
           id == meter->perf[index].id;
}

static void close_group(struct meter *meter)
{
    for (uint32_t i = 0; i < meter->perf_count; i++)
        if (is_still_ours(meter, i))
            SYS(close, meter->perf[i].fd);
    meter->perf_count = 0;
}

/* A pinned group is counted all the time or not at all, so that no value is an estimate. */
static const char *open_group(struct meter *meter)
{
    for (uint32_t i = 0; i < meter->list->count; i++) {
        const struct counted_event *event = &meter->list->items[i];
        struct perf_event_attr attributes = perf_user_event(event->type, event->config);
        uint32_t index = meter->perf_count;

        if (event->source != FROM_PERF)
            continue;
        attributes.read_format = PERF_FORMAT_GROUP;
        attributes.pinned = attributes.disabled = index == 0;
        /* A move happens in the kernel, and would never be counted without it. */
        attributes.exclude_kernel =
            event->type != PERF_TYPE_SOFTWARE || event->config != PERF_COUNT_SW_CPU_MIGRATIONS;

        int fd = perf_open(&attributes, 0, index > 0 ? meter->perf[0].fd : -1);

        if (fd < 0)
            return index > 0 && (fd == -EINVAL || fd == -ENOSPC) ? TOO_MANY : perf_obstacle(fd);
        meter->perf[index].fd = fd = move_up(fd);
        SYS(ioctl, fd, PERF_EVENT_IOC_ID, &meter->perf[index].id);
        meter->perf_count++;
    }
    if (meter->perf_count > 0)
        SYS(ioctl, meter->perf[0].fd, PERF_EVENT_IOC_ENABLE, 0);
    return NULL;
}

/* `group` gets the number of values, then the values. */
static bool read_group(const struct meter *meter, uint64_t *group)
{
    long size = (long)((1 + meter->counts[FROM_PERF]) * sizeof *group);

    return meter->perf_count > 0 && is_still_ours(meter, 0) &&
           SYS(read, meter->perf[0].fd, group, size) == size;
}

/* Counting goes on from the latest values. What happened since those is lost. */
static bool reopen_group(struct meter *meter)
{
    close_group(meter);
    for (uint32_t i = 0; i < meter->list->count; i++)
        if (meter->list->items[i].source == FROM_PERF)
            meter->origins[i] = -meter->latest[i];
    return open_group(meter) == NULL;
}

static uint64_t from_usage(const struct rusage *usage, uint64_t figures)
{
    return (figures & USAGE_MINOR_FAULTS ? usage->ru_minflt : 0) +
           (figures & USAGE_MAJOR_FAULTS ? usage->ru_majflt : 0) +
           (figures & USAGE_SWITCHES ? usage->ru_nvcsw + usage->ru_nivcsw : 0);
}

bool meter_read(struct meter *meter, uint64_t *values)
{
    uint64_t group[1 + TPROF_MAX_COUNTERS] = {0}, *next_perf = group + 1;
    long long papi[TPROF_MAX_COUNTERS] = {0}, *next_papi = papi;
    struct rusage usage = {0};
    struct timespec clock = {0};

    if (meter->counts[FROM_PERF] > 0 && !read_group(meter, group) &&
        !(reopen_group(meter) && read_group(meter, group)))
        return false;
    if ((meter->has_papi_set && !papi_read(meter->papi_set, papi)) ||
        (meter->counts[FROM_USAGE] > 0 && getrusage(RUSAGE_THREAD, &usage) != 0) ||
        (meter->counts[FROM_CLOCK] > 0 && clock_gettime(CLOCK_THREAD_CPUTIME_ID, &clock) != 0))
        return false;
    for (uint32_t i = 0; i < meter->list->count; i++) {
        const struct counted_event *event = &meter->list->items[i];
        uint64_t reading = event->source == FROM_PERF   ? *next_perf++
                           : event->source == FROM_PAPI ? (uint64_t)*next_papi++
                           : event->source == FROM_USAGE
                               ? from_usage(&usage, event->config)
                               : clock.tv_sec * UINT64_C(1000000000) + clock.tv_nsec;

        /* PAPI derives some events by subtraction, and those can fall. */
        if ((int64_t)(reading - meter->origins[i] - meter->latest[i]) > 0)
            meter->latest[i] = reading - meter->origins[i];
        values[i] = meter->latest[i];
    }
    return true;
}

const char *meter_start(struct meter *meter, const struct event_list *list)
{
    uint64_t first[TPROF_MAX_COUNTERS] = {0};

    *meter = (struct meter){.list = list};
    for (uint32_t i = 0; i < list->count; i++)
        meter->counts[list->items[i].source]++;

    const char *obstacle = open_group(meter);

    if (obstacle == NULL && meter->counts[FROM_PAPI] > 0) {
        obstacle = papi_start(list, &meter->papi_set);
        meter->has_papi_set = obstacle == NULL;
    }
    if (obstacle == NULL && !meter_read(meter, first))
        obstacle = TOO_MANY;
    if (obstacle != NULL)
        meter_stop(meter);
    for (uint32_t i = 0; i < list->count; i++) {
        meter->origins[i] = first[i];
        meter->latest[i] = 0;
    }
    return obstacle;
}

void meter_stop(struct meter *meter)
{
    close_group(meter);
    if (meter->has_papi_set)
        papi_stop(meter->papi_set);
    meter->has_papi_set = false;
}

const char *meter_try(const struct event_list *list)
{
    struct meter meter;
    const char *obstacle = meter_start(&meter, list);

    if (obstacle == NULL)
        meter_stop(&meter);
    return obstacle;
}
