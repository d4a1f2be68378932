/* The part of the GPU adapter that is the same for every API, on which gpu/opencl/ builds.
 *
 * The API's side says which command was submitted to which queue, and hands over an event: its own
 * object, by which it can later tell when the command ran. This side keeps the commands until they
 * have ended, converts their times to the host's clock and records them. It never waits for a
 * device, and never calls the API's side while it keeps another thread from submitting. All
 * functions are thread-safe; call them under tprof_hold. */
#ifndef TPROF_GPU_DEVICE_H
#define TPROF_GPU_DEVICE_H
#include "gpu/clock.h"
#include "gpu/command.h"

enum event_state {
    EVENT_PENDING,
    EVENT_TIMED,   /* it has run, and `times` is set */
    EVENT_UNTIMED, /* it failed, or the runtime gives no times for it */
};

/* Both are called on any thread, and must not wait for the device. */
struct device_api {
    enum event_state (*poll)(void *event, struct device_times *times);
    void (*release)(void *event);
};

struct device_queue;

/* `device` is any address that identifies the device. Queues of the same device share a clock and a
 * location group. Returns NULL if memory ran out. */
struct device_queue *device_queue_new(const struct device_api *api, const void *device,
                                      const char *device_name, bool is_in_order);

/* Says that the program is done with the queue. After its last command, another queue may take over
 * its locations. */
void device_queue_end(struct device_queue *queue);

/* The same, and frees the queue after its last command. */
void device_queue_free(struct device_queue *queue);

/* Takes ownership of `event`. `called` and `returned` are tprof_now before and after the call that
 * submitted the command. */
void device_submit(struct device_queue *queue, const struct device_command *command, void *event,
                   uint64_t called, uint64_t returned);

/* Records the commands that have ended, and releases their events. The watcher thread does so every
 * 10 ms; call this when the program has waited for the device. If many queues have pending
 * commands, it looks at only some, in turn. */
void device_collect(void);
/* The same for every queue, for a call whose outcome depends on the events that are still held. */
void device_collect_all_queues(void);

/* Collects, and then calls `inspect`. During that call no event is released, and device_holds says
 * whether this side still owns a given event. */
void device_inspect(void (*inspect)(void *data), void *data);
bool device_holds(const void *event);

#endif
