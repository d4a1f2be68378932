#include "gpu/lanes.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Each lane costs a buffer. No device runs this many commands of one queue at once. */
#define MAX_LANES 1024

/* The recorder knows the rate better as the run goes on, so it is asked every 10 ms. */
static double ticks_per_ns(uint64_t now)
{
    static double rate;
    static uint64_t good_until;

    if (now >= good_until) {
        rate = (double)tprof_ticks_per_second() / 1e9;
        good_until = now + (uint64_t)(rate * 1e7);
    }
    return rate;
}

static struct lane *add_lane(struct lanes *lanes)
{
    struct lane *items = lanes->count < MAX_LANES
                             ? reallocarray(lanes->items, lanes->count + 1, sizeof *items)
                             : NULL;
    char name[64];

    if (items == NULL)
        return NULL;
    lanes->items = items;
    if (lanes->count == 0) {
        lanes->queue_number = lanes->device->queues++;
        snprintf(name, sizeof name, "Queue %" PRIu32, lanes->queue_number);
    } else {
        snprintf(name, sizeof name, "Queue %" PRIu32 ", lane %zu", lanes->queue_number,
                 lanes->count);
    }
    items[lanes->count] = (struct lane){
        .location = tprof_device_queue(lanes->device->number, lanes->device->name, name)};
    return items[lanes->count].location != NULL ? &items[lanes->count++] : NULL;
}

/* Finds or adds a lane that is free at `device_time`. The device's own clock decides, so that a
 * correction of the clock's offset is not taken for an overlap. */
static struct lane *lane_free_at(struct lanes *lanes, uint64_t device_time)
{
    struct lanes *spare = lanes->device->spare;

    if (lanes->count == 0 && spare != NULL) {
        *lanes = *spare;
        lanes->device->spare = spare->next;
        free(spare);
    }
    for (size_t i = 0; i < lanes->count; i++)
        if (lanes->items[i].device_end <= device_time)
            return &lanes->items[i];
    return add_lane(lanes);
}

static void record_place(struct device *device, struct lane *lane,
                         const struct device_command *command, struct host_span span)
{
    uint64_t start = span.start > lane->last_tick ? span.start : lane->last_tick + 1;
    uint64_t end = span.end > start ? span.end : start + 1;
    uint64_t own_idle = lane->last_tick != 0 ? start - lane->last_tick : 0;
    struct device_place place = busy_add(&device->busy, (struct host_span){start, end});

    lane->last_tick = end;
    if (place.overlap == 0 && place.shortened == 0 && place.idle == own_idle &&
        (command->is_kernel || command->bytes != DEVICE_UNKNOWN_BYTES))
        return;
    tprof_stamp_at(lane->location, span.start);
    tprof_record(lane->location, DEVICE_PLACE, &place, sizeof place);
}

void lanes_record(struct lanes *lanes, const struct device_command *command,
                  struct device_times device, struct host_times host)
{
    struct lane *lane = lane_free_at(lanes, device.start);
    struct host_span span =
        device_clock_place(&lanes->device->clock, ticks_per_ns(host.seen), device, host);

    if (lane == NULL) {
        tprof_lose(TPROF_LOSS_LIMIT, 2);
        return;
    }
    if (span.start < lane->host_end) {
        uint64_t end = span.end + (lane->host_end - span.start);

        span = (struct host_span){lane->host_end, end < host.seen ? end : host.seen};
    }
    if (command->region != TPROF_NO_REGION)
        record_place(lanes->device, lane, command, span);
    command_record(command, lane->location, span.start, span.end);
    lane->device_end = device.end;
    lane->host_end = span.end;
}

void lanes_release(struct lanes *lanes)
{
    struct lanes *spare = lanes->count > 0 ? malloc(sizeof *spare) : NULL;

    if (spare == NULL)
        return;
    *spare = *lanes;
    spare->next = lanes->device->spare;
    lanes->device->spare = spare;
    *lanes = (struct lanes){.device = lanes->device};
}
