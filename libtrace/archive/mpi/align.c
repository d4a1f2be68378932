/* Each clock gets a straight line of corrections. Its arrivals put a floor under that line and its
 * departures a ceiling over it, given the lines of the other clocks. Clocks are placed one by one,
 * the most tightly bound first, and then again in turn as long as that helps. */
#include "libtrace/archive/mpi/align.h"

#include "base/alloc.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

/* The time that a message is given at least, where there is room. It covers those that were not
 * sampled. */
#define MARGIN_SECONDS 20e-6
/* How much a rate may change to widen that margin, and how much to avoid a violation. */
#define USUAL_DRIFT 1e-4
#define LARGEST_DRIFT 0.5

enum {
    ALL_PAIRS_UP_TO = 64,
    BISECTIONS = 40,
    MAX_SWEEPS = 64
};

/* Times are in the archive's ticks, before this correction and from the first clock's start. */
struct bound {
    double time, other_time;
    double limit; /* for the correction at `time` */
    uint32_t other;
    bool is_floor;
};

struct line {
    double offset, slope;
};

struct host {
    ARRAY(struct bound) bounds;
    struct line line, best;
    double floor, ceiling; /* before it is placed: for its offset, from the placed hosts */
    bool is_placed;
};

struct aligner {
    struct clock *clocks;
    struct host *hosts;
    size_t count;
    double margin;
};

static double lesser(double a, double b)
{
    return a < b ? a : b;
}

static double greater(double a, double b)
{
    return a > b ? a : b;
}

static double time_on(const struct aligner *aligner, uint32_t clock, uint64_t time)
{
    return (double)(int64_t)(clock_correct(&aligner->clocks[clock], time) -
                             aligner->clocks[0].first.time);
}

static double correction(struct line line, double time)
{
    return line.offset + line.slope * time;
}

/* From sightings to bounds */

static bool is_arrival(const struct sighting *sighting)
{
    return sighting->key & 1;
}

/* Of the sightings with one key and clock, the one that binds most comes first. */
static int by_key(const void *left, const void *right)
{
    const struct sighting *a = left, *b = right;

    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    if (a->clock != b->clock)
        return a->clock < b->clock ? -1 : 1;
    return ((a->time > b->time) - (a->time < b->time)) * (is_arrival(a) ? 1 : -1);
}

static size_t keep_tightest(struct sighting *sightings, size_t count)
{
    size_t kept = 0;

    qsort(sightings, count, sizeof *sightings, by_key);
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || sightings[i].key != sightings[kept - 1].key ||
            sightings[i].clock != sightings[kept - 1].clock)
            sightings[kept++] = sightings[i];
    return kept;
}

/* One message or collective: its departures, followed by its arrivals. */
struct meeting {
    const struct sighting *departures, *arrivals, *end;
};

static struct meeting meeting_at(const struct sighting *first, const struct sighting *end)
{
    struct meeting meeting = {first, first, first};

    while (meeting.end < end && meeting.end->key >> 1 == first->key >> 1)
        meeting.arrivals += !is_arrival(meeting.end++);
    return meeting;
}

static void bind_pair(struct aligner *aligner, const struct sighting *from,
                      const struct sighting *to)
{
    if (from->clock == to->clock)
        return;
    double sent = time_on(aligner, from->clock, from->time);
    double received = time_on(aligner, to->clock, to->time);

    *ARRAY_ADD(aligner->hosts[from->clock].bounds) =
        (struct bound){sent, received, 0, to->clock, false};
    *ARRAY_ADD(aligner->hosts[to->clock].bounds) =
        (struct bound){received, sent, 0, from->clock, true};
}

/* In a large collective each host is bound to the first one only, lest bounds grow as a square. */
static void bind_meeting(struct aligner *aligner, struct meeting meeting)
{
    size_t pairs = (meeting.arrivals - meeting.departures) * (meeting.end - meeting.arrivals);

    for (const struct sighting *from = meeting.departures; from < meeting.arrivals; from++) {
        bool to_all = pairs <= ALL_PAIRS_UP_TO || from == meeting.departures;

        for (const struct sighting *to = meeting.arrivals;
             to < meeting.end && (to_all || to == meeting.arrivals); to++)
            bind_pair(aligner, from, to);
    }
}

/* Placing one host */

/* The offsets that a line of some slope may have. `widens` is the sign of the change of slope that
 * gives more room. */
struct room {
    double floor, ceiling, widens;
};

static struct room room_at(const struct host *host, double slope)
{
    struct room room = {-INFINITY, INFINITY, 0};
    double floor_time = 0, ceiling_time = 0;

    for (size_t i = 0; i < host->bounds.count; i++) {
        const struct bound *bound = &host->bounds.items[i];
        double offset = bound->limit - slope * bound->time;

        if (bound->is_floor && offset > room.floor) {
            room.floor = offset;
            floor_time = bound->time;
        } else if (!bound->is_floor && offset < room.ceiling) {
            room.ceiling = offset;
            ceiling_time = bound->time;
        }
    }
    room.widens = floor_time - ceiling_time;
    return room;
}

/* The width is concave in the slope, so going from 0 towards `reach`, the first slope at which it
 * is wide enough or stops growing can be found by bisection. */
static double gentlest_slope(const struct host *host, double margin)
{
    struct room level = room_at(host, 0);
    double width = level.ceiling - level.floor, near = 0;
    double far = (width < 0 ? LARGEST_DRIFT : USUAL_DRIFT) * (level.widens < 0 ? -1 : 1);

    if (width >= 2 * margin)
        return 0;
    for (int step = 0; step < BISECTIONS; step++) {
        double slope = (near + far) / 2;
        struct room room = room_at(host, slope);

        if (room.ceiling - room.floor < 2 * margin && room.widens * slope > 0)
            near = slope;
        else
            far = slope;
    }
    return far;
}

static double limit_from(const struct host *other, const struct bound *bound)
{
    if (!other->is_placed)
        return bound->is_floor ? -INFINITY : INFINITY;
    return bound->other_time + correction(other->line, bound->other_time) - bound->time;
}

static void place(const struct aligner *aligner, struct host *host)
{
    for (size_t i = 0; i < host->bounds.count; i++) {
        struct bound *bound = &host->bounds.items[i];

        bound->limit = limit_from(&aligner->hosts[bound->other], bound);
    }

    double slope = gentlest_slope(host, aligner->margin);
    struct room room = room_at(host, slope);
    double margin = lesser(aligner->margin, (room.ceiling - room.floor) / 2);
    host->line =
        (struct line){lesser(greater(0, room.floor + margin), room.ceiling - margin), slope};
}

/* Placing all */

/* Narrows the room of the hosts that a newly placed one is bound to. */
static void settle(struct aligner *aligner, struct host *host)
{
    host->is_placed = true;
    for (size_t i = 0; i < host->bounds.count; i++) {
        const struct bound *bound = &host->bounds.items[i];
        struct host *other = &aligner->hosts[bound->other];
        double limit = bound->time + correction(host->line, bound->time) - bound->other_time;

        if (bound->is_floor)
            other->ceiling = lesser(other->ceiling, limit);
        else
            other->floor = greater(other->floor, limit);
    }
}

static struct host *most_tightly_bound(const struct aligner *aligner)
{
    struct host *tightest = NULL;

    for (struct host *host = aligner->hosts; host < aligner->hosts + aligner->count; host++)
        if (!host->is_placed &&
            (tightest == NULL || host->ceiling - host->floor < tightest->ceiling - tightest->floor))
            tightest = host;
    return tightest;
}

static size_t count_broken_bounds(const struct aligner *aligner)
{
    size_t broken = 0;

    for (const struct host *host = aligner->hosts; host < aligner->hosts + aligner->count; host++)
        for (size_t i = 0; i < host->bounds.count; i++) {
            const struct bound *bound = &host->bounds.items[i];

            broken += bound->is_floor && correction(host->line, bound->time) <
                                             limit_from(&aligner->hosts[bound->other], bound);
        }
    return broken;
}

static void place_all(struct aligner *aligner)
{
    /* Far beyond any offset, yet a host with one bound ranks before a host with none. */
    const double unbounded = 0x1p70;
    size_t fewest = SIZE_MAX;

    for (size_t i = 0; i < aligner->count; i++) {
        aligner->hosts[i].floor = -unbounded;
        aligner->hosts[i].ceiling = unbounded;
    }
    settle(aligner, &aligner->hosts[0]);
    for (struct host *host; (host = most_tightly_bound(aligner)) != NULL; settle(aligner, host))
        place(aligner, host);

    for (int sweep = 0; sweep < MAX_SWEEPS; sweep++) {
        size_t broken = count_broken_bounds(aligner);

        for (size_t i = 0; i < aligner->count && broken < fewest; i++)
            aligner->hosts[i].best = aligner->hosts[i].line;
        fewest = broken < fewest ? broken : fewest;
        if (broken == 0)
            break;
        for (size_t i = 1; i < aligner->count; i++)
            place(aligner, &aligner->hosts[i]);
    }
}

static int64_t ticks_of(double time)
{
    return (int64_t)lesser(greater(time, -0x1p61), 0x1p61);
}

static void apply(struct aligner *aligner, uint32_t index)
{
    struct clock *clock = &aligner->clocks[index];
    struct line line = aligner->hosts[index].best;
    int64_t first = ticks_of(correction(line, time_on(aligner, index, clock->first.time)));
    int64_t last = ticks_of(correction(line, time_on(aligner, index, clock->last.time)));

    clock->first.offset = (int64_t)((uint64_t)clock->first.offset + first);
    clock->last.offset = (int64_t)((uint64_t)clock->last.offset + last);
}

static void judge(const struct aligner *aligner, struct meeting meeting, struct alignment *result)
{
    double departure = -INFINITY, arrival = INFINITY;
    bool spans_clocks = false;

    for (const struct sighting *at = meeting.departures; at < meeting.end; at++) {
        if (is_arrival(at))
            arrival = lesser(arrival, time_on(aligner, at->clock, at->time));
        else
            departure = greater(departure, time_on(aligner, at->clock, at->time));
        spans_clocks |= at->clock != meeting.departures->clock;
    }
    if (spans_clocks && meeting.departures < meeting.arrivals && meeting.arrivals < meeting.end) {
        result->checks++;
        result->violations += arrival < departure;
    }
}

struct alignment align_clocks(struct clock *clocks, size_t clock_count, struct sighting *sightings,
                              size_t count)
{
    struct aligner aligner = {clocks, xcalloc(clock_count, sizeof(struct host)), clock_count,
                              MARGIN_SECONDS * clocks[0].ticks_per_second};
    const struct sighting *end = sightings + keep_tightest(sightings, count);
    struct alignment result = {0, 0};
    struct meeting meeting;

    for (const struct sighting *next = sightings; next < end; next = meeting.end)
        bind_meeting(&aligner, meeting = meeting_at(next, end));
    place_all(&aligner);
    for (uint32_t i = 1; i < clock_count; i++)
        apply(&aligner, i);
    for (const struct sighting *next = sightings; next < end; next = meeting.end)
        judge(&aligner, meeting = meeting_at(next, end), &result);

    for (size_t i = 0; i < clock_count; i++)
        free(aligner.hosts[i].bounds.items);
    free(aligner.hosts);
    return result;
}
