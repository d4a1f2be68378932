/* What the sums of devices keep from one event to the next. */
#ifndef TPROF_SUMS_DEVICES_H
#define TPROF_SUMS_DEVICES_H
#include "common/format/devices.h"

#include <stdbool.h>

struct sums;

struct device_sums {
    /* From a command's first record to its exit. Every entry and exit then takes the slow path, and
     * calls one of the functions below. */
    bool is_used;
    bool is_running;    /* it has been entered */
    uint16_t size_kind; /* DEVICE_BYTES or DEVICE_WORK, or 0 if neither has come */
    uint64_t bytes;
    struct device_work work;
    struct device_place place; /* `overlap` is what no slice has yet */
    uint64_t settled;          /* the time up to which the rows have the command */
    uint32_t row;              /* of its size, or 0 */
    uint32_t sizes;            /* how many rows are work sizes */
};

void devices_enter(struct sums *sums);
/* Adds to the rows what the running command has taken so far. */
void devices_settle(struct sums *sums);
void devices_leave(struct sums *sums, uint64_t ticks);

#endif
