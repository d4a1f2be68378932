/* When one device was busy and idle, from its commands or from their totals. */
#ifndef TPROF_TOPICS_GPU_USE_H
#define TPROF_TOPICS_GPU_USE_H
#include "common/format/devices.h"
#include "tools/tprof/topics/gpu/devices.h"

struct interval {
    uint64_t begin, end;
};

/* A struct of all zeros is empty. */
struct device_times {
    ARRAY(struct interval) commands;
    /* Totals give these instead. `span` ends at 0 until they have a command. */
    struct interval span;
    uint64_t overlap, longest_gap, longest_shortened;
    bool had_command; /* in an earlier slice */
};

/* Takes EVENT_SLICE, and the facts TOTALS_DEVICE_SPAN and TOTALS_DEVICE_GAP of one queue. */
void device_times_take(struct device_times *times, const struct cursor *at,
                       const struct event *event);

/* Adds a queue's times to its device's, and frees them. */
void device_times_merge(struct device_times *device, struct device_times *queue);

/* Sets the members of `use` from `busy` on. */
void device_times_measure(struct device_times *times, const struct trace *trace,
                          struct device_use *use);

#endif
