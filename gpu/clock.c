#include "gpu/clock.h"

static double at_most(double value, double limit)
{
    return value < limit ? value : limit;
}

static double difference(uint64_t time, uint64_t origin)
{
    return (double)(int64_t)(time - origin);
}

struct host_span device_clock_place(struct device_clock *clock, double ticks_per_ns,
                                    struct device_times device, struct host_times host)
{
    bool knows_queued = device.queued != 0 && device.queued <= device.start;
    uint64_t first = knows_queued ? device.queued : device.start;
    /* The values below are ticks since `host.called`. */
    double seen = host.seen > host.called ? (double)(host.seen - host.called) : 0;
    double wait = (double)(device.start - first) * ticks_per_ns;
    double length = at_most((double)(device.end - device.start) * ticks_per_ns, seen);
    double at = 0;

    if (clock->host != 0)
        at = difference(clock->host, host.called) + difference(first, clock->device) * ticks_per_ns;
    if (knows_queued)
        at = at_most(at, difference(host.returned, host.called));
    at = at_most(at, seen - length - wait);
    at = at > 0 ? at : 0;
    *clock = (struct device_clock){first, host.called + (uint64_t)(at + 0.5)};

    uint64_t start = host.called + (uint64_t)at_most(at + wait, seen - length);

    return (struct host_span){start, start + (uint64_t)length};
}
