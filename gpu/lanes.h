/* The locations of one queue. Regions on a location never overlap, so a queue that runs commands
 * side by side gets a further lane for each. One thread at a time may use a device's lanes. */
#ifndef TPROF_GPU_LANES_H
#define TPROF_GPU_LANES_H
#include "gpu/clock.h"
#include "gpu/command.h"

struct device {
    uint32_t number;
    uint32_t queues;     /* that have locations */
    struct lanes *spare; /* those of queues that have ended */
    struct device_clock clock;
    char name[160];
};

struct lane {
    struct tprof_thread *location;
    uint64_t device_end, host_end; /* of its last command */
};

/* It starts as all zeros but for `device`. */
struct lanes {
    struct device *device;
    uint32_t queue_number;
    size_t count;
    struct lane *items;
    struct lanes *next; /* among the spare ones */
};

/* Records a command that has run. Those that come by rising start need the fewest lanes. */
void lanes_record(struct lanes *lanes, const struct device_command *command,
                  struct device_times device, struct host_times host);

/* Leaves the locations to the device's next queue. A program may make a queue for each command, and
 * a location costs far more than that. */
void lanes_give_up(struct lanes *lanes);

#endif
