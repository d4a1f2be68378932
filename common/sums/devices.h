/* What the sums of devices keep from one event to the next. */
#ifndef TPROF_SUMS_DEVICES_H
#define TPROF_SUMS_DEVICES_H
#include <stdbool.h>
#include <stdint.h>

struct sums;
struct open_path;

struct device_sums {
    bool is_used; /* every entry and exit then takes the slow path, and calls one of these */
};

void devices_enter(struct sums *sums);
void devices_leave(struct sums *sums, uint64_t ticks);

#endif
