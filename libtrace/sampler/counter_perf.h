/* One thread's perf events. Each kind of core has counters of its own, which count only while the
 * thread runs there. So the events are opened once for each kind, as a perf group, and added up. */
#ifndef TPROF_SAMPLER_COUNTER_PERF_H
#define TPROF_SAMPLER_COUNTER_PERF_H
#include "libtrace/sampler/counter_events.h"

#define MAX_CORE_KINDS 4
#define TOO_FEW_COUNTERS "the processor has too few free counters for them"

struct core_kinds {
    uint32_t count;                 /* at least 1 */
    uint32_t types[MAX_CORE_KINDS]; /* the kernel's number for each kind's counters */
};

/* The first call allocates, and is not thread-safe. */
const struct core_kinds *core_kinds(void);

/* In nanoseconds of the thread's processor time: how long a group has been meant to count, and how
 * long it has counted. */
struct perf_times {
    uint64_t enabled, running;
};

struct perf_counters {
    uint32_t group_count;
    struct perf_group {
        uint32_t count;
        struct {
            int fd;
            uint64_t id;
        } events[TPROF_MAX_COUNTERS]; /* the first is the leader */
    } groups[MAX_CORE_KINDS];
    struct perf_times start[MAX_CORE_KINDS]; /* at the first reading */
    bool was_read;
};

enum perf_reading {
    PERF_WHOLE,
    PERF_IN_PART, /* the thread has also run while no group was counting */
    /* These two give no values. */
    PERF_CLOSED,    /* the program has closed a descriptor */
    PERF_DISPLACED, /* the kernel has given the counters to another user */
};

/* Opens the list's FROM_PERF events. Returns NULL, or why it could not. Close it in both cases. */
const char *perf_counters_open(struct perf_counters *counters, const struct event_list *list);

/* Stores the count of each of those events. */
enum perf_reading perf_counters_read(struct perf_counters *counters, uint64_t *values);

void perf_counters_close(struct perf_counters *counters);

/* Whether some group was counting all the time between two readings of `count` groups. */
bool perf_times_are_whole(const struct perf_times *before, const struct perf_times *after,
                          uint32_t count);

#endif
