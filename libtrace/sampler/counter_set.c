#include "libtrace/sampler/counter_set.h"

#include "common/base/perf.h"
#include "common/base/sys.h"
#include "common/format/clock.h"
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
static bool is_still_ours(const struct counter_set *set, uint32_t index)
{
    uint64_t id = 0;

    return SYS(ioctl, set->perf[index].fd, PERF_EVENT_IOC_ID, &id) == 0 &&
           id == set->perf[index].id;
}

static void close_group(struct counter_set *set)
{
    for (uint32_t i = 0; i < set->perf_count; i++)
        if (is_still_ours(set, i))
            SYS(close, set->perf[i].fd);
    set->perf_count = 0;
}

/* A pinned group is counted all the time or not at all, so that no value is an estimate. */
static const char *open_group(struct counter_set *set)
{
    for (uint32_t i = 0; i < set->list->count; i++) {
        const struct counted_event *event = &set->list->items[i];
        struct perf_event_attr attributes = perf_user_event(event->type, event->config);
        uint32_t index = set->perf_count;

        if (event->source != FROM_PERF)
            continue;
        attributes.read_format = PERF_FORMAT_GROUP;
        attributes.pinned = attributes.disabled = index == 0;
        /* A migration happens in the kernel, so it would never be counted in user mode alone. */
        attributes.exclude_kernel =
            event->type != PERF_TYPE_SOFTWARE || event->config != PERF_COUNT_SW_CPU_MIGRATIONS;

        int fd = perf_open(&attributes, 0, index > 0 ? set->perf[0].fd : -1);

        if (fd < 0)
            return index > 0 && (fd == -EINVAL || fd == -ENOSPC) ? TOO_MANY : perf_obstacle(fd);
        set->perf[index].fd = fd = move_up(fd);
        SYS(ioctl, fd, PERF_EVENT_IOC_ID, &set->perf[index].id);
        set->perf_count++;
    }
    if (set->perf_count > 0)
        SYS(ioctl, set->perf[0].fd, PERF_EVENT_IOC_ENABLE, 0);
    return NULL;
}

/* `group` gets the number of values, then the values. */
static bool read_group(const struct counter_set *set, uint64_t *group)
{
    long size = (long)((1 + set->counts[FROM_PERF]) * sizeof *group);

    return set->perf_count > 0 && is_still_ours(set, 0) &&
           SYS(read, set->perf[0].fd, group, size) == size;
}

/* Counting goes on from the latest values. What happened since those is lost. */
static bool reopen_group(struct counter_set *set)
{
    close_group(set);
    set->has_gap = true;
    for (uint32_t i = 0; i < set->list->count; i++)
        if (set->list->items[i].source == FROM_PERF)
            set->baselines[i] = -set->latest[i];
    return open_group(set) == NULL;
}

static uint64_t from_usage(const struct rusage *usage, uint64_t figures)
{
    return (figures & USAGE_MINOR_FAULTS ? usage->ru_minflt : 0) +
           (figures & USAGE_MAJOR_FAULTS ? usage->ru_majflt : 0) +
           (figures & USAGE_SWITCHES ? usage->ru_nvcsw + usage->ru_nivcsw : 0);
}

bool counter_set_read(struct counter_set *set, uint64_t *values)
{
    uint64_t group[1 + TPROF_MAX_COUNTERS] = {0}, *next_perf = group + 1;
    long long papi[TPROF_MAX_COUNTERS] = {0}, *next_papi = papi;
    struct rusage usage = {0};
    struct timespec clock = {0};

    if (set->counts[FROM_PERF] > 0 && !read_group(set, group) &&
        !(reopen_group(set) && read_group(set, group)))
        return false;
    if ((set->has_papi_set && !papi_read(set->papi_set, papi)) ||
        (set->counts[FROM_USAGE] > 0 && getrusage(RUSAGE_THREAD, &usage) != 0) ||
        (set->counts[FROM_CLOCK] > 0 && clock_gettime(CLOCK_THREAD_CPUTIME_ID, &clock) != 0))
        return false;
    for (uint32_t i = 0; i < set->list->count; i++) {
        const struct counted_event *event = &set->list->items[i];
        uint64_t reading = event->source == FROM_PERF    ? *next_perf++
                           : event->source == FROM_PAPI  ? (uint64_t)*next_papi++
                           : event->source == FROM_USAGE ? from_usage(&usage, event->config)
                                                         : clock_ns_of(clock);

        /* PAPI derives some events by subtraction, and those can fall. */
        if ((int64_t)(reading - set->baselines[i] - set->latest[i]) > 0)
            set->latest[i] = reading - set->baselines[i];
        values[i] = set->latest[i];
    }
    return true;
}

const char *counter_set_start(struct counter_set *set, const struct event_list *list)
{
    uint64_t first[TPROF_MAX_COUNTERS] = {0};

    *set = (struct counter_set){.list = list};
    for (uint32_t i = 0; i < list->count; i++)
        set->counts[list->items[i].source]++;

    const char *obstacle = open_group(set);

    if (obstacle == NULL && set->counts[FROM_PAPI] > 0) {
        obstacle = papi_start(list, &set->papi_set);
        set->has_papi_set = obstacle == NULL;
    }
    if (obstacle == NULL && !counter_set_read(set, first))
        obstacle = TOO_MANY;
    if (obstacle != NULL)
        counter_set_stop(set);
    for (uint32_t i = 0; i < list->count; i++) {
        set->baselines[i] = first[i];
        set->latest[i] = 0;
    }
    return obstacle;
}

void counter_set_stop(struct counter_set *set)
{
    close_group(set);
    if (set->has_papi_set)
        papi_stop(set->papi_set);
    set->has_papi_set = false;
}

const char *counter_set_try(const struct event_list *list)
{
    struct counter_set set;
    const char *obstacle = counter_set_start(&set, list);

    if (obstacle == NULL)
        counter_set_stop(&set);
    return obstacle;
}
