/* A lane is one location of a device's queue. Regions on a location never overlap, so a queue that
 * runs commands side by side gets a further lane for each. One thread at a time may use a device's
 * lanes. */
#ifndef TPROF_GPU_LANES_H
#define TPROF_GPU_LANES_H
#include "gpu/busy.h"
#include "gpu/command.h"

struct device {
    uint32_t number;
    uint32_t queues;     /* how many of its queues have lanes */
    struct lanes *spare; /* the lanes of queues that have ended */
    struct device_clock clock;
    struct busy_times busy;
    char name[160];
};

struct lane {
    struct tprof_thread *location;
    uint64_t device_end, host_end; /* when its last command ended */
    uint64_t last_tick;            /* the same in the archive, where no two events share a tick */
};

/* The lanes of one queue. The struct starts zeroed, except for `device`. */
struct lanes {
    struct device *device;
    uint32_t queue_number;
    size_t count;
    struct lane *items;
    struct lanes *next; /* the next in the device's `spare` list */
};

/* Records a command that has run. Commands need the fewest lanes if they come in the order of their
 * starts. */
void lanes_record(struct lanes *lanes, const struct device_command *command,
                  struct device_times device, struct host_times host);

/* Leaves the lanes to the device's next queue. A program may make a queue for each command, and a
 * new location costs far more than a queue. */
void lanes_release(struct lanes *lanes);

#endif
