#include "libtrace/sampler/counter_perf.h"

#include "common/base/bounds.h"
#include "common/base/perf.h"
#include "common/base/sys.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

/* Lower descriptors are left to the program. */
#define FIRST_FD 256
/* A generic hardware event names its kind of core from this bit of its config on. */
#define KIND_SHIFT 32
/* The groups are read and scheduled one after another, so their times differ by a little. */
#define SLACK_NS 100000
#define SLACK_DIVISOR 1000

/* Of the kernel's sources of events, only those of a kind of core have a file `cpus`. */
const struct core_kinds *core_kinds(void)
{
    static struct core_kinds kinds;
    glob_t found = {0};

    if (kinds.count > 0)
        return &kinds;
    glob("/sys/bus/event_source/devices/*/cpus", 0, NULL, &found);
    for (size_t i = 0; i < least_of(found.gl_pathc, MAX_CORE_KINDS); i++) {
        char path[PATH_MAX], type[16];
        int folder = (int)(strlen(found.gl_pathv[i]) - strlen("cpus"));

        snprintf(path, sizeof path, "%.*stype", folder, found.gl_pathv[i]);
        if (sys_read_text(path, type, sizeof type) > 0)
            kinds.types[kinds.count++] = (uint32_t)strtoul(type, NULL, 10);
    }
    globfree(&found);
    kinds.count = (uint32_t)most_of(kinds.count, 1);
    return &kinds;
}

static int move_up(int fd)
{
    int high = (int)SYS(fcntl, fd, F_DUPFD_CLOEXEC, FIRST_FD);

    if (high >= 0)
        SYS(close, fd);
    return high >= 0 ? high : fd;
}

/* The program may have closed the descriptor, and opened a file of its own with that number. */
static bool is_still_ours(const struct perf_group *group, uint32_t index)
{
    uint64_t id = 0;

    return SYS(ioctl, group->events[index].fd, PERF_EVENT_IOC_ID, &id) == 0 &&
           id == group->events[index].id;
}

void perf_counters_close(struct perf_counters *counters)
{
    for (uint32_t kind = 0; kind < counters->group_count; kind++) {
        const struct perf_group *group = &counters->groups[kind];

        for (uint32_t i = 0; i < group->count; i++)
            if (is_still_ours(group, i))
                SYS(close, group->events[i].fd);
    }
    *counters = (struct perf_counters){0};
}

static bool is_generic_hardware(const struct counted_event *event)
{
    return event->type == PERF_TYPE_HARDWARE || event->type == PERF_TYPE_HW_CACHE;
}

/* A pinned group never takes turns with others, so no value is an estimate. With a `kind` of 0, the
 * kernel chooses the kind of core. */
static const char *add_group(struct perf_counters *counters, const struct event_list *list,
                             uint64_t kind)
{
    struct perf_group *group = &counters->groups[counters->group_count++];

    for (uint32_t i = 0; i < list->count; i++) {
        const struct counted_event *event = &list->items[i];
        struct perf_event_attr attributes = perf_user_event(event->type, event->config);
        uint32_t index = group->count;

        if (event->source != FROM_PERF)
            continue;
        if (is_generic_hardware(event))
            attributes.config |= kind << KIND_SHIFT;
        attributes.read_format =
            PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
        attributes.pinned = attributes.disabled = index == 0;
        /* A migration happens in the kernel, so it would never be counted in user mode alone. */
        attributes.exclude_kernel =
            event->type != PERF_TYPE_SOFTWARE || event->config != PERF_COUNT_SW_CPU_MIGRATIONS;

        int fd = perf_open(&attributes, 0, index > 0 ? group->events[0].fd : -1);

        if (fd < 0)
            return index > 0 && (fd == -EINVAL || fd == -ENOSPC) ? TOO_FEW_COUNTERS
                                                                 : perf_obstacle(fd);
        group->events[index].fd = fd = move_up(fd);
        SYS(ioctl, fd, PERF_EVENT_IOC_ID, &group->events[index].id);
        group->count++;
    }
    if (group->count > 0)
        SYS(ioctl, group->events[0].fd, PERF_EVENT_IOC_ENABLE, 0);
    return NULL;
}

/* Software events alone count on every core. A raw code means something else on each kind. */
static bool suits_each_kind(const struct event_list *list)
{
    bool has_hardware = false, has_raw = false;

    for (uint32_t i = 0; i < list->count; i++)
        if (list->items[i].source == FROM_PERF) {
            has_hardware |= is_generic_hardware(&list->items[i]);
            has_raw |= list->items[i].type == PERF_TYPE_RAW;
        }
    return has_hardware && !has_raw;
}

static bool add_group_for_each_kind(struct perf_counters *counters, const struct event_list *list)
{
    for (uint32_t i = 0; i < core_kinds()->count; i++)
        if (add_group(counters, list, core_kinds()->types[i]) != NULL) {
            perf_counters_close(counters);
            return false;
        }
    return true;
}

/* One kind of core may lack an event, and an old kernel lets no event name its kind. A single group
 * is then still right for a thread that stays on its cores, which the readings tell. */
const char *perf_counters_open(struct perf_counters *counters, const struct event_list *list)
{
    *counters = (struct perf_counters){0};
    if (suits_each_kind(list) && core_kinds()->count > 1 && add_group_for_each_kind(counters, list))
        return NULL;
    return add_group(counters, list, 0);
}

bool perf_times_are_whole(const struct perf_times *before, const struct perf_times *after,
                          uint32_t count)
{
    uint64_t enabled = UINT64_MAX, running = 0;

    for (uint32_t i = 0; i < count; i++) {
        enabled = least_of(enabled, after[i].enabled - before[i].enabled);
        running += after[i].running - before[i].running;
    }
    return running + SLACK_NS + enabled / SLACK_DIVISOR >= enabled;
}

enum perf_reading perf_counters_read(struct perf_counters *counters, uint64_t *values)
{
    struct perf_times times[MAX_CORE_KINDS];

    for (uint32_t kind = 0; kind < counters->group_count; kind++) {
        const struct perf_group *group = &counters->groups[kind];
        struct group_reading {
            uint64_t count;
            struct perf_times times;
            uint64_t values[TPROF_MAX_COUNTERS];
        } reading = {0};
        size_t size = offsetof(struct group_reading, values) + group->count * sizeof *values;
        long got = is_still_ours(group, 0) ? SYS(read, group->events[0].fd, &reading, size) : -1;

        /* A pinned group that has lost its counters reads as an empty file. */
        if (got != (long)size)
            return got == 0 ? PERF_DISPLACED : PERF_CLOSED;
        times[kind] = reading.times;
        for (uint32_t i = 0; i < group->count; i++)
            values[i] = (kind > 0 ? values[i] : 0) + reading.values[i];
    }
    if (!counters->was_read)
        memcpy(counters->start, times, counters->group_count * sizeof *times);
    counters->was_read = true;
    return perf_times_are_whole(counters->start, times, counters->group_count) ? PERF_WHOLE
                                                                               : PERF_IN_PART;
}
