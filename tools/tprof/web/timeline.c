#include "tools/tprof/web/timeline.h"

#include "common/base/bounds.h"
#include "common/base/sort.h"
#include "tools/tprof/output/report.h"
#include "tools/tprof/reader/analysis.h"
#include "tools/tprof/web/first_calls.h"
#include "tools/tprof/web/long_calls.h"
#include "tools/tprof/web/overlays.h"
#include "tools/tprof/web/shares.h"

#include <math.h>

#define MIN_SLICES 16
#define CRITICAL_STEPS 16384
/* A slice takes about half as many bytes as an exact segment. */
#define SLICES_PER_SEGMENT 2
/* A row shows no more windows than it has this many segments for. */
#define SEGMENTS_PER_WINDOW 32
/* The shares of a summed run take about as many bytes as one segment in this many. */
#define SEGMENTS_PER_SHARE 3
/* A page has one of the functions' first calls for this many segments, within a limit for each. */
#define SEGMENTS_PER_FIRST_CALL 8
#define MAX_FIRST_CALLS 1024
/* A function's name takes room too, so only one for this many segments has its first calls. */
#define SEGMENTS_PER_SEARCHED_FUNCTION 64
/* A row has the long calls of one more depth for this many of its segments. */
#define SEGMENTS_PER_DEPTH 4
/* JSON has a share in these parts of its slice. */
#define SHARE_PARTS 100000

struct timeline {
    struct trace *trace;
    struct timeline_window window;
    struct track pattern; /* what every track starts as */
    struct strip *strips; /* by location */
    /* Of a summed run: the windows that the rows have room for, and whether that leaves any out. */
    ARRAY(struct totals_stretch) drawn;
    bool is_thinned;
    struct shares *shares;
    struct long_calls *long_calls;
    struct first_calls *first_calls;
};

static bool is_row(const struct timeline *timeline, size_t index)
{
    return window_has_row(&timeline->window, timeline->trace, index);
}

static int by_size(const void *left, const void *right)
{
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

/* The segments that a busy row may have, once the quiet rows have all that they need. */
static size_t fair_share(const struct timeline *timeline)
{
    ARRAY(uint64_t) needs = {0};
    size_t left = timeline->window.segments, share = left;

    for (size_t i = 0; i < timeline->trace->locations.count; i++)
        if (is_row(timeline, i))
            *ARRAY_ADD(needs) = timeline->trace->locations.items[i].events ?: UINT64_MAX;
    SORT(needs, by_size);
    for (size_t i = 0; i < needs.count; i++) {
        share = left / (needs.count - i);
        if (needs.items[i] >= share)
            break;
        left -= needs.items[i] + 1;
    }
    free(needs.items);
    return share;
}

static bool is_in_time(const struct timeline *timeline, const struct totals_stretch *stretch)
{
    return stretch->end > timeline->window.from && stretch->begin < timeline->window.to;
}

/* Keeps up to `most` windows, spread evenly. */
static void choose_windows(struct timeline *timeline, size_t most)
{
    struct stretches windows = trace_windows(timeline->trace);
    struct totals_stretch *drawn;

    EACH (window, windows)
        if (is_in_time(timeline, window))
            *ARRAY_ADD(timeline->drawn) = *window;
    timeline->is_thinned = timeline->drawn.count > most;
    if (!timeline->is_thinned)
        return;
    drawn = timeline->drawn.items;
    for (size_t i = 1; i < most; i++)
        drawn[i] = drawn[i * (timeline->drawn.count - 1) / (most - 1)];
    timeline->drawn.count = most;
}

struct strip timeline_strip(const struct timeline *timeline, uint32_t location,
                            struct track pattern)
{
    const struct trace *trace = timeline->trace;
    struct stretches drawn = {timeline->drawn.items, timeline->drawn.count};
    struct stretches own = location != NONE ? location_stretches(trace, location) : drawn;
    bool has_all =
        own.count == 1 && own.items->begin <= pattern.from && own.items->end >= pattern.to;

    if (!trace_reads_totals(trace) || has_all || (location != NONE && own.count == 0))
        return strip_whole(pattern);
    if (location == NONE || trace->locations.items[location].events >= pattern.limit)
        return strip_with_gaps(pattern, own, timeline->is_thinned ? &drawn : NULL);
    pattern.limit = SIZE_MAX;
    return strip_with_gaps(pattern, own, NULL);
}

static void *begin(void *result, const struct cursor *at)
{
    const struct timeline *timeline = result;

    if (!is_row(timeline, at->index))
        return NULL;

    struct strip strip = timeline_strip(timeline, at->index, timeline->pattern);

    return xmemdup(&strip, sizeof strip);
}

static void enter(void *strip, const struct cursor *at, const struct frame *frame)
{
    strip_add(strip, at->time, at->depth > 1 ? frame[-1].path : NONE);
}

static void leave(void *strip, const struct cursor *at, const struct frame *frame)
{
    strip_add(strip, at->time, frame->path);
}

static void merge(void *result, void *strip, const struct cursor *at)
{
    ((struct timeline *)result)->strips[at->index] = *(struct strip *)strip;
    free(strip);
}

static const struct analysis timeline_analysis = {.reads = READS_EVENTS,
                                                  .needs_paths = true,
                                                  .begin = begin,
                                                  .enter = enter,
                                                  .leave = leave,
                                                  .merge = merge};

static void want_for_page(struct timeline *timeline)
{
    struct trace *trace = timeline->trace;
    struct timeline_window window = timeline->window;
    size_t each = window.segments / SEGMENTS_PER_FIRST_CALL / (trace->functions.count ?: 1);

    timeline->first_calls = first_calls_want(
        trace, window, (struct call_search){.most = least_of(each ?: 1, MAX_FIRST_CALLS)});
    if (trace_reads_totals(trace))
        timeline->shares =
            shares_want(trace, (struct totals_stretch){window.from, window.to}, window.threads,
                        window.segments / SEGMENTS_PER_SHARE / (window_rows(&window, trace) ?: 1));
}

struct timeline *timeline_want(struct trace *trace, struct timeline_window window)
{
    struct timeline *timeline = xcalloc(1, sizeof *timeline);

    *timeline = (struct timeline){.trace = trace,
                                  .window = window,
                                  .strips = xcalloc(trace->locations.count, sizeof(struct strip))};

    size_t share = fair_share(timeline), slices = share * SLICES_PER_SEGMENT;

    slices = slices < MIN_SLICES ? MIN_SLICES : slices > window.slices ? window.slices : slices;
    timeline->pattern =
        (struct track){.from = window.from, .to = window.to, .limit = share, .slices = slices};
    choose_windows(timeline, share / SEGMENTS_PER_WINDOW ?: 1);
    if (window.is_whole)
        want_for_page(timeline);
    timeline->long_calls = long_calls_want(trace, window, share / SEGMENTS_PER_DEPTH);
    trace_want_into(trace, &timeline_analysis, timeline);
    return timeline;
}

static json_t *shares_json(struct path_list *names, const struct shares *shares, uint32_t location)
{
    json_t *slices = json_array();

    for (size_t i = 0; i < shares->slices.count; i++)
        json_array_append_new(slices, json_array());
    EACH (share, shares->of_location[location]) {
        struct totals_stretch slice = shares->slices.items[share->slice];
        double part = fmin((double)share->ticks / (double)(slice.end - slice.begin), 1);
        json_t *list = json_array_get(slices, share->slice);

        json_array_append_new(list,
                              json_integer(share->path != NONE ? number_path(names, share->path)
                                                               : number_kind(names, share->kind)));
        json_array_append_new(list, json_integer(lround(part * SHARE_PARTS)));
    }
    return slices;
}

static json_t *row_json(struct path_list *names, const struct timeline *timeline, uint32_t index)
{
    const struct location *location = &names->trace->locations.items[index];
    struct strip *strip = &timeline->strips[index];
    json_t *row = json_pack("{so so so so sb sb}", "location", cell_id(index), "rank",
                            cell_id(location->rank), "thread", cell_id(location->thread), "name",
                            cell_text(location->name), "device", location->kind == LOCATION_DEVICE,
                            "is_rank", names->trace->processes.items[location->process].is_rank);

    if (strip->has_gaps && timeline->shares != NULL)
        json_object_set_new(row, "shares", shares_json(names, timeline->shares, index));
    add_long_calls(row, timeline->long_calls, index, names);
    json_object_update_new(row, strip_json(strip, number_path, names));
    return row;
}

static json_t *stretch_json(struct totals_stretch stretch)
{
    return json_pack("{so so}", "from", cell_count(stretch.begin), "to", cell_count(stretch.end));
}

static void add_windows_and_slices(json_t *json, const struct timeline *timeline)
{
    struct stretches all = trace_windows(timeline->trace);
    json_t *windows = json_array(), *slices = json_array();
    size_t drawn = 0;

    EACH (window, all) {
        if (!is_in_time(timeline, window) || !trace_reads_totals(timeline->trace))
            continue;

        json_t *entry = stretch_json(*window);
        bool is_drawn =
            drawn < timeline->drawn.count && timeline->drawn.items[drawn].begin == window->begin;

        drawn += is_drawn;
        json_object_set_new(entry, "is_drawn", json_boolean(is_drawn));
        json_array_append_new(windows, entry);
    }
    if (timeline->shares != NULL)
        EACH (slice, timeline->shares->slices)
            json_array_append_new(slices, stretch_json(*slice));
    json_object_update_new(json, json_pack("{so so}", "windows", windows, "slices", slices));
}

/* Waits are drawn as a thin stripe, so they get less detail than the calls. */
static void add_overlays(json_t *json, const struct timeline *timeline,
                         const struct messages *messages)
{
    struct track pattern = timeline->pattern;

    add_messages(json, messages, &timeline->window);
    pattern.limit /= 2;
    pattern.slices /= 2;
    add_waits(json, timeline->trace, timeline, &timeline->window, pattern);
    pattern.limit = pattern.slices = CRITICAL_STEPS;
    add_critical_path(json, timeline->trace, timeline, pattern);
}

/* Whether the rows may lack some of the trace's calls. A track has one segment still to come. */
static bool lacks_calls(const struct timeline *timeline)
{
    for (size_t i = 0; i < timeline->trace->locations.count; i++)
        EACH (track, timeline->strips[i].tracks)
            if (track->is_reduced || track->segments.count == track->limit)
                return true;
    return timeline->is_thinned;
}

json_t *timeline_json(struct timeline *timeline, const struct messages *messages)
{
    struct trace *trace = timeline->trace;
    struct path_list names = path_list_new(trace);
    json_t *rows = json_array();

    trace_read(trace);

    json_t *first_calls = json_array();
    uint32_t unsearched =
        timeline->first_calls != NULL && lacks_calls(timeline)
            ? add_first_calls(first_calls, timeline->first_calls, &names,
                              timeline->window.segments / SEGMENTS_PER_SEARCHED_FUNCTION)
            : 0;
    json_t *json =
        json_pack("{so so so so so so so so}", "ticks_per_second",
                  cell_count(trace->ticks_per_second), "length", cell_count(trace->length), "from",
                  cell_count(timeline->window.from), "to", cell_count(timeline->window.to),
                  "hidden_rows", cell_count(window_hidden_rows(&timeline->window, trace)), "rows",
                  rows, "first_calls", first_calls, "unsearched", cell_count(unsearched));

    for (uint32_t i = 0; i < trace->locations.count; i++)
        if (is_row(timeline, i))
            json_array_append_new(rows, row_json(&names, timeline, i));
    path_list_end(&names, json);
    add_windows_and_slices(json, timeline);
    add_overlays(json, timeline, messages);
    shares_free(timeline->shares, trace);
    long_calls_free(timeline->long_calls);
    first_calls_free(timeline->first_calls);
    free(timeline->drawn.items);
    free(timeline->strips);
    free(timeline);
    return json;
}
