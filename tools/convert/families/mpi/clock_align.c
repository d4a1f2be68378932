#include "tools/convert/families/mpi/clock_align.h"

#include "tools/convert/families/mpi/clock_fit.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#define MARGIN_SECONDS 20e-6
#define ALL_PAIRS_UP_TO 64

struct aligner {
    struct clock *clocks;
    uint64_t origin;
    struct fit fit;
};

static double time_on(const struct aligner *aligner, uint32_t clock, uint64_t time)
{
    return (double)(int64_t)(clock_correct(&aligner->clocks[clock], time) - aligner->origin);
}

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
    if (from->clock != to->clock)
        *ARRAY_ADD(aligner->fit.bounds) =
            (struct bound){time_on(aligner, from->clock, from->time),
                           time_on(aligner, to->clock, to->time), from->clock, to->clock};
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

static int64_t ticks_of(double time)
{
    return (int64_t)fmin(fmax(time, -0x1p61), 0x1p61);
}

static void apply(struct aligner *aligner, uint32_t index)
{
    struct clock *clock = &aligner->clocks[index];
    struct line line = aligner->fit.lines[index];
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
            arrival = fmin(arrival, time_on(aligner, at->clock, at->time));
        else
            departure = fmax(departure, time_on(aligner, at->clock, at->time));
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
    struct aligner aligner = {.clocks = clocks,
                              .fit = {.lines = xcalloc(clock_count, sizeof(struct line)),
                                      .clocks = clock_count,
                                      .margin = MARGIN_SECONDS * clocks[0].ticks_per_second}};
    const struct sighting *end = sightings + keep_tightest(sightings, count);
    struct alignment result = {0, 0};
    struct meeting meeting;

    aligner.origin = clock_correct(&clocks[sightings->clock], sightings->time);
    for (const struct sighting *next = sightings; next < end; next = meeting.end)
        bind_meeting(&aligner, meeting = meeting_at(next, end));
    lines_place(&aligner.fit);
    lines_relax(&aligner.fit);
    for (uint32_t i = 1; i < clock_count; i++)
        apply(&aligner, i);
    for (const struct sighting *next = sightings; next < end; next = meeting.end)
        judge(&aligner, meeting = meeting_at(next, end), &result);

    free(aligner.fit.bounds.items);
    free(aligner.fit.lines);
    return result;
}
