#include "tools/convert/families/mpi/clock_align.h"

#include "common/base/sort.h"
#include "tools/convert/families/mpi/clock_fit.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#define MARGIN_SECONDS 20e-6
#define ALL_PAIRS_UP_TO 64

struct aligner {
    struct clock *clocks;
    uint64_t origin;
    struct clock_fit fit;
};

static double time_on(const struct aligner *aligner, uint32_t clock, uint64_t time)
{
    return (double)(int64_t)(clock_correct(&aligner->clocks[clock], time) - aligner->origin);
}

static bool is_arrival(const struct clock_mark *mark)
{
    return mark->key & 1;
}

/* Of the marks with the same key and clock, the one that gives the tightest bound comes first: the
 * earliest arrival, or the latest departure. */
static int by_key(const void *left, const void *right)
{
    const struct clock_mark *a = left, *b = right;

    if (a->key != b->key)
        return COMPARE(a->key, b->key);
    if (a->clock != b->clock)
        return COMPARE(a->clock, b->clock);
    return COMPARE(a->time, b->time) * (is_arrival(a) ? 1 : -1);
}

static size_t keep_tightest(struct clock_mark *marks, size_t count)
{
    size_t kept = 0;

    qsort(marks, count, sizeof *marks, by_key);
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || marks[i].key != marks[kept - 1].key ||
            marks[i].clock != marks[kept - 1].clock)
            marks[kept++] = marks[i];
    return kept;
}

/* The marks of one message or collective: its departures, followed by its arrivals. */
struct matched_marks {
    const struct clock_mark *departures, *arrivals, *end;
};

static struct matched_marks match_at(const struct clock_mark *first, const struct clock_mark *end)
{
    struct matched_marks match = {first, first, first};

    while (match.end < end && match.end->key >> 1 == first->key >> 1)
        match.arrivals += !is_arrival(match.end++);
    return match;
}

static void add_bound(struct aligner *aligner, const struct clock_mark *from,
                      const struct clock_mark *to)
{
    if (from->clock != to->clock)
        *ARRAY_ADD(aligner->fit.bounds) =
            (struct message_bound){time_on(aligner, from->clock, from->time),
                                   time_on(aligner, to->clock, to->time), from->clock, to->clock};
}

/* Each departure and each arrival give a bound. In a large collective only the pairs with the first
 * departure or the first arrival are used, so that the bounds do not grow quadratically. */
static void add_bounds(struct aligner *aligner, struct matched_marks match)
{
    size_t pairs = (match.arrivals - match.departures) * (match.end - match.arrivals);

    for (const struct clock_mark *from = match.departures; from < match.arrivals; from++) {
        bool to_all = pairs <= ALL_PAIRS_UP_TO || from == match.departures;

        for (const struct clock_mark *to = match.arrivals;
             to < match.end && (to_all || to == match.arrivals); to++)
            add_bound(aligner, from, to);
    }
}

static int64_t ticks_of(double time)
{
    return (int64_t)fmin(fmax(time, -0x1p61), 0x1p61);
}

static void apply_correction(struct aligner *aligner, uint32_t index)
{
    struct clock *clock = &aligner->clocks[index];
    struct correction correction = aligner->fit.corrections[index];
    int64_t first = ticks_of(correction_at(correction, time_on(aligner, index, clock->first.time)));
    int64_t last = ticks_of(correction_at(correction, time_on(aligner, index, clock->last.time)));

    clock->first.offset = (int64_t)((uint64_t)clock->first.offset + first);
    clock->last.offset = (int64_t)((uint64_t)clock->last.offset + last);
}

/* Counts the operation if it spans clocks, and notes whether it still arrives before it departs. */
static void check_order(const struct aligner *aligner, struct matched_marks match,
                        struct alignment *result)
{
    double departure = -INFINITY, arrival = INFINITY;
    bool spans_clocks = false;

    for (const struct clock_mark *at = match.departures; at < match.end; at++) {
        if (is_arrival(at))
            arrival = fmin(arrival, time_on(aligner, at->clock, at->time));
        else
            departure = fmax(departure, time_on(aligner, at->clock, at->time));
        spans_clocks |= at->clock != match.departures->clock;
    }
    if (spans_clocks && match.departures < match.arrivals && match.arrivals < match.end) {
        result->checks++;
        result->violations += arrival < departure;
    }
}

struct alignment clock_align(struct clock *clocks, size_t clock_count, struct clock_mark *marks,
                             size_t count)
{
    struct aligner aligner = {
        .clocks = clocks,
        .fit = {.corrections = xcalloc(clock_count, sizeof(struct correction)),
                .clocks = clock_count,
                .margin = MARGIN_SECONDS * clocks[0].ticks_per_second}};
    const struct clock_mark *end = marks + keep_tightest(marks, count);
    struct alignment result = {0, 0};
    struct matched_marks match;

    aligner.origin = clock_correct(&clocks[marks->clock], marks->time);
    for (const struct clock_mark *next = marks; next < end; next = match.end)
        add_bounds(&aligner, match = match_at(next, end));
    clock_fit_greedy(&aligner.fit);
    clock_fit_squares(&aligner.fit);
    for (uint32_t i = 1; i < clock_count; i++)
        apply_correction(&aligner, i);
    for (const struct clock_mark *next = marks; next < end; next = match.end)
        check_order(&aligner, match = match_at(next, end), &result);

    free(aligner.fit.bounds.items);
    free(aligner.fit.corrections);
    return result;
}
