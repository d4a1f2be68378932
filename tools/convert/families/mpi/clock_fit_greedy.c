/* A clock's arrivals put a floor under its line, and its departures a ceiling over it. */
#include "tools/convert/families/mpi/clock_fit.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

/* How much a rate may change only to widen the margin. */
#define USUAL_DRIFT 1e-4
/* Far beyond any offset, yet a clock with one bound has less room than a clock with none. */
#define UNBOUNDED 0x1p70
#define BISECTIONS 40

/* The least or the greatest correction at one time. */
struct limit {
    double time, correction;
    bool is_floor;
};

struct host {
    ARRAY(const struct bound *) bounds;
    ARRAY(struct limit) limits; /* from the clocks that are placed */
    double floor, ceiling;      /* what they leave a line without slope */
    bool is_placed;
};

/* The offsets that a line of some slope may have, and how their range grows with the slope. */
struct room {
    double floor, ceiling, widening;
};

static struct room room_at(const struct host *host, double slope)
{
    struct room room = {-INFINITY, INFINITY, 0};
    double floor_time = 0, ceiling_time = 0;

    for (size_t i = 0; i < host->limits.count; i++) {
        const struct limit *limit = &host->limits.items[i];
        double offset = limit->correction - slope * limit->time;

        if (limit->is_floor && offset > room.floor) {
            room.floor = offset;
            floor_time = limit->time;
        } else if (!limit->is_floor && offset < room.ceiling) {
            room.ceiling = offset;
            ceiling_time = limit->time;
        }
    }
    room.widening = floor_time - ceiling_time;
    return room;
}

/* The room is concave in the slope, so going from 0, the first slope at which it is wide enough or
 * stops growing can be found by bisection. */
static double gentlest_slope(const struct host *host, double margin)
{
    struct room level = room_at(host, 0);
    double width = level.ceiling - level.floor, near = 0;
    double far = copysign(width < 0 ? LARGEST_DRIFT : USUAL_DRIFT, level.widening);

    if (width >= 2 * margin)
        return 0;
    for (int step = 0; step < BISECTIONS; step++) {
        double slope = (near + far) / 2;
        struct room room = room_at(host, slope);

        if (room.ceiling - room.floor < 2 * margin && room.widening * slope > 0)
            near = slope;
        else
            far = slope;
    }
    return far;
}

static struct line gentlest_line(const struct host *host, double margin)
{
    double slope = gentlest_slope(host, margin);
    struct room room = room_at(host, slope);

    margin = fmin(margin, (room.ceiling - room.floor) / 2);
    return (struct line){fmin(fmax(0, room.floor + margin), room.ceiling - margin), slope};
}

/* Passes the bounds of a newly placed clock on to those at their other ends. */
static void settle(const struct fit *fit, struct host *hosts, size_t index)
{
    hosts[index].is_placed = true;
    for (size_t i = 0; i < hosts[index].bounds.count; i++) {
        const struct bound *bound = hosts[index].bounds.items[i];
        bool sends = bound->from == index;
        struct host *other = &hosts[sends ? bound->to : bound->from];
        double own_time = sends ? bound->sent : bound->received;
        double time = sends ? bound->received : bound->sent;
        double limit = own_time + correction(fit->lines[index], own_time) - time;

        if (other->is_placed)
            continue;
        *ARRAY_ADD(other->limits) = (struct limit){time, limit, sends};
        if (sends)
            other->floor = fmax(other->floor, limit);
        else
            other->ceiling = fmin(other->ceiling, limit);
    }
}

/* Returns 0 when all are placed. */
static size_t most_tightly_bound(const struct host *hosts, size_t count)
{
    size_t tightest = 0;
    double least = INFINITY;

    for (size_t i = 1; i < count; i++) {
        if (!hosts[i].is_placed && hosts[i].ceiling - hosts[i].floor < least) {
            least = hosts[i].ceiling - hosts[i].floor;
            tightest = i;
        }
    }
    return tightest;
}

void lines_place(struct fit *fit)
{
    struct host *hosts = xcalloc(fit->clocks, sizeof *hosts);

    for (size_t i = 0; i < fit->clocks; i++)
        hosts[i] = (struct host){.floor = -UNBOUNDED, .ceiling = UNBOUNDED};
    for (size_t i = 0; i < fit->bounds.count; i++) {
        const struct bound *bound = &fit->bounds.items[i];

        *ARRAY_ADD(hosts[bound->from].bounds) = bound;
        *ARRAY_ADD(hosts[bound->to].bounds) = bound;
    }
    settle(fit, hosts, 0);
    for (size_t next; (next = most_tightly_bound(hosts, fit->clocks)) != 0;) {
        fit->lines[next] = gentlest_line(&hosts[next], fit->margin);
        settle(fit, hosts, next);
    }
    for (size_t i = 0; i < fit->clocks; i++) {
        free(hosts[i].bounds.items);
        free(hosts[i].limits.items);
    }
    free(hosts);
}
