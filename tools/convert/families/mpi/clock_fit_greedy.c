/* Fits one clock at a time. Seen from the clocks that are already fitted, the messages that a clock
 * receives give its correction a floor, and those that it sends give it a ceiling. */
#include "common/base/sort.h"
#include "tools/convert/families/mpi/clock_fit.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

/* How much a rate may change only to widen the margin. */
#define USUAL_DRIFT 1e-4
/* The floor and ceiling of a clock without bounds. It is far beyond any real offset, but finite, so
 * that a clock with one bound still has less room than a clock with none. */
#define UNBOUNDED 0x1p70
#define BISECTIONS 40

/* The least or the greatest correction at one time. */
struct limit {
    double time, correction;
    bool is_floor;
};

struct clock_limits {
    ARRAY(const struct message_bound *) bounds;
    ARRAY(struct limit) limits; /* from the clocks that are already fitted */
    double floor, ceiling;      /* the offsets that they allow if the slope is 0 */
    bool is_fitted;
};

/* The offsets that are allowed with some slope, and how fast that range grows with the slope. */
struct offset_range {
    double floor, ceiling, widening;
};

static struct offset_range offset_range_at(const struct clock_limits *clock, double slope)
{
    struct offset_range range = {-INFINITY, INFINITY, 0};
    double floor_time = 0, ceiling_time = 0;

    EACH (limit, clock->limits) {
        double offset = limit->correction - slope * limit->time;

        if (limit->is_floor && offset > range.floor) {
            range.floor = offset;
            floor_time = limit->time;
        } else if (!limit->is_floor && offset < range.ceiling) {
            range.ceiling = offset;
            ceiling_time = limit->time;
        }
    }
    range.widening = floor_time - ceiling_time;
    return range;
}

/* The width of the range is concave in the slope. So bisection finds the slope nearest to 0 at
 * which the range is wide enough or stops growing. */
static double smallest_slope(const struct clock_limits *clock, double margin)
{
    struct offset_range level = offset_range_at(clock, 0);
    double width = level.ceiling - level.floor, near = 0;
    double far = copysign(width < 0 ? LARGEST_DRIFT : USUAL_DRIFT, level.widening);

    if (width >= 2 * margin)
        return 0;
    for (int step = 0; step < BISECTIONS; step++) {
        double slope = (near + far) / 2;
        struct offset_range range = offset_range_at(clock, slope);

        if (range.ceiling - range.floor < 2 * margin && range.widening * slope > 0)
            near = slope;
        else
            far = slope;
    }
    return far;
}

static struct correction smallest_correction(const struct clock_limits *clock, double margin)
{
    double slope = smallest_slope(clock, margin);
    struct offset_range range = offset_range_at(clock, slope);

    margin = fmin(margin, (range.ceiling - range.floor) / 2);
    return (struct correction){fmin(fmax(0, range.floor + margin), range.ceiling - margin), slope};
}

/* Turns the bounds of a newly fitted clock into limits for the clocks at their other ends. */
static void pass_on_limits(const struct clock_fit *fit, struct clock_limits *clocks, size_t index)
{
    clocks[index].is_fitted = true;
    for (size_t i = 0; i < clocks[index].bounds.count; i++) {
        const struct message_bound *bound = clocks[index].bounds.items[i];
        bool sends = bound->from == index;
        struct clock_limits *other = &clocks[sends ? bound->to : bound->from];
        double own_time = sends ? bound->sent : bound->received;
        double time = sends ? bound->received : bound->sent;
        double limit = own_time + correction_at(fit->corrections[index], own_time) - time;

        if (other->is_fitted)
            continue;
        *ARRAY_ADD(other->limits) = (struct limit){time, limit, sends};
        if (sends)
            other->floor = fmax(other->floor, limit);
        else
            other->ceiling = fmin(other->ceiling, limit);
    }
}

/* Returns the unfitted clock with the least room, or 0 when all are fitted. */
static size_t most_tightly_bound(const struct clock_limits *clocks, size_t count)
{
    size_t tightest = 0;
    double least = INFINITY;

    for (size_t i = 1; i < count; i++) {
        if (!clocks[i].is_fitted && clocks[i].ceiling - clocks[i].floor < least) {
            least = clocks[i].ceiling - clocks[i].floor;
            tightest = i;
        }
    }
    return tightest;
}

void clock_fit_greedy(struct clock_fit *fit)
{
    struct clock_limits *clocks = xcalloc(fit->clocks, sizeof *clocks);

    for (size_t i = 0; i < fit->clocks; i++)
        clocks[i] = (struct clock_limits){.floor = -UNBOUNDED, .ceiling = UNBOUNDED};
    EACH (bound, fit->bounds) {
        *ARRAY_ADD(clocks[bound->from].bounds) = bound;
        *ARRAY_ADD(clocks[bound->to].bounds) = bound;
    }
    pass_on_limits(fit, clocks, 0);
    for (size_t next; (next = most_tightly_bound(clocks, fit->clocks)) != 0;) {
        fit->corrections[next] = smallest_correction(&clocks[next], fit->margin);
        pass_on_limits(fit, clocks, next);
    }
    for (size_t i = 0; i < fit->clocks; i++) {
        free(clocks[i].bounds.items);
        free(clocks[i].limits.items);
    }
    free(clocks);
}
