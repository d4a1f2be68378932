/* What an adapter for a device's API, such as gpu/opencl/, builds on.
 *
 * The adapter says what was submitted to which queue, and hands over a ticket by which it can later
 * tell when that ran. This side keeps the commands until they have ended, puts them on the host's
 * time base and records them. It never waits for a device, and never calls the adapter while it
 * keeps another thread from submitting. All functions are thread-safe; call them under tprof_hold.
 */
#ifndef TPROF_GPU_DEVICE_H
#define TPROF_GPU_DEVICE_H
#include "gpu/clock.h"
#include "gpu/command.h"

enum ticket_state {
    TICKET_PENDING,
    TICKET_TIMED,   /* it has run, and `times` is set */
    TICKET_UNTIMED, /* it failed, or the runtime gives no times for it */
};

/* Both are called on any thread, and must not wait for the device. */
struct device_api {
    enum ticket_state (*poll)(void *ticket, struct device_times *times);
    void (*release)(void *ticket);
};

struct device_queue;

/* Queues with the same `device`, which is any address, share a clock and a location group.
 * A queue is never freed. NULL without memory. */
struct device_queue *device_queue_new(const struct device_api *api, const void *device,
                                      const char *device_name, bool is_in_order);

/* The program is done with the queue: after its last command, another may take its locations. */
void device_queue_end(struct device_queue *queue);

/* Takes over `ticket`. `called` and `returned` are tprof_now around the call that submitted it. */
void device_submit(struct device_queue *queue, const struct device_command *command, void *ticket,
                   uint64_t called, uint64_t returned);

/* Records the commands that have ended, and releases their tickets. A thread of its own does so
 * every 10 ms; call this when the program has waited for the device. */
void device_collect(void);

/* Collects, and then calls `look`, during which no ticket is released and device_holds works. */
void device_inspect(void (*look)(void *data), void *data);
bool device_holds(const void *ticket);

#endif
