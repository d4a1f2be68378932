/* Converts times from a device's clock to the host's, with no help from the device's API.
 *
 * Each command bounds the offset between the two clocks: the device stamps it as queued during the
 * call that submits it, and it has ended by the time the host sees that it has. The offset is kept
 * until a command's bounds exclude it, and is then moved no further than it must be. So it closes
 * in on the true offset, follows a drift, and never shows an effect before its cause. */
#ifndef TPROF_GPU_CLOCK_H
#define TPROF_GPU_CLOCK_H
#include <stdbool.h>
#include <stdint.h>

/* Nanoseconds on the device's clock, with start <= end. `queued` is 0 if it is not known. */
struct device_times {
    uint64_t queued, start, end;
};

/* The host's ticks: before and after the submitting call, and once the end was known. */
struct host_times {
    uint64_t called, returned, seen;
};

struct host_span {
    uint64_t start, end;
};

/* The offset, as one moment on both clocks. A zeroed clock has seen no command yet. */
struct device_clock {
    uint64_t device, host;
};

/* Returns when a command ran, in the host's ticks, and corrects `clock`. The result lies between
 * `host.called` and `host.seen`. */
struct host_span device_clock_place(struct device_clock *clock, double ticks_per_ns,
                                    struct device_times device, struct host_times host);

#endif
