/* The times at which a device was busy. Its commands are recorded queue by queue, and so out of the
 * order of time. Totals cannot join their times afterwards, so each command says what it adds. */
#ifndef TPROF_GPU_BUSY_H
#define TPROF_GPU_BUSY_H
#include "common/format/devices.h"
#include "gpu/clock.h"

/* At least half this many stretches are remembered. */
#define BUSY_STRETCHES 16384

/* The struct starts zeroed. */
struct busy_times {
    struct host_span *items; /* in order, with gaps between them */
    size_t count;
    uint64_t known_from; /* earlier gaps have been forgotten */
};

struct device_place busy_add(struct busy_times *busy, struct host_span command);

#endif
