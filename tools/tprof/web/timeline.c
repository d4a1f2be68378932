#include "tools/tprof/web/timeline.h"

#include "common/base/sort.h"
#include "tools/tprof/output/report.h"
#include "tools/tprof/reader/analysis.h"
#include "tools/tprof/reader/paths.h"
#include "tools/tprof/web/colours.h"
#include "tools/tprof/web/overlays.h"
#include "tools/tprof/web/shares.h"

#include <math.h>

/* Beyond this many rows, each process shows only its first threads. */
#define MAX_ROWS 8192
#define MIN_SLICES 16
#define MAX_SLICES 65536
#define CRITICAL_STEPS 16384
/* A slice takes about half as many bytes as an exact segment. */
#define SLICES_PER_SEGMENT 2
/* A row shows no more windows than it has this many segments for. */
#define SEGMENTS_PER_WINDOW 32
/* The shares of a summed run take about as many bytes as one segment in this many. */
#define SEGMENTS_PER_SHARE 3
/* JSON has a share in these parts of its slice. */
#define SHARE_PARTS 100000

struct timeline {
    struct trace *trace;
    struct timeline_window window;
    uint32_t threads;     /* shown of each process */
    struct track pattern; /* what every track starts as */
    struct strip *strips; /* by location */
    /* Of a summed run: the windows that the rows have room for, and whether that leaves any out. */
    ARRAY(struct totals_stretch) drawn;
    bool is_thinned;
    struct shares *shares;
};

/* The call paths and functions that the tracks use, numbered from 1 and 0 in the order of use. */
struct names {
    const struct trace *trace;
    struct map paths, functions;
    struct intern kinds; /* numbered like functions and paths beyond those of the trace */
    json_t *path_list, *function_list;
};

struct timeline_window whole_window(const struct trace *trace, size_t segments)
{
    double rate = (double)trace->ticks_per_second, length = (double)trace->length;
    uint64_t from = (uint64_t)fmin(round(trace->view.from * rate), length);
    uint64_t to = trace->view.to > 0 && trace->view.to * rate < length
                      ? (uint64_t)round(trace->view.to * rate)
                      : trace->length;

    return (struct timeline_window){
        from, to > from ? to : from + 1, 0, (uint32_t)trace->locations.count, segments, MAX_SLICES,
        true};
}

static bool is_drawable(const struct trace *trace, const struct location *location)
{
    return location->kind != LOCATION_METRIC && trace_selects(trace, location);
}

static bool is_row(const struct timeline *timeline, size_t index)
{
    const struct location *location = &timeline->trace->locations.items[index];

    return index >= timeline->window.first && index < timeline->window.end &&
           is_drawable(timeline->trace, location) && location->thread < timeline->threads;
}

static uint32_t threads_that_fit(const struct trace *trace)
{
    size_t *with_number = xcalloc(MAX_ROWS, sizeof *with_number), rows = 0;
    uint32_t threads = 0;

    EACH (location, trace->locations)
        if (is_drawable(trace, location) && location->thread < MAX_ROWS)
            with_number[location->thread]++;
    while (threads < MAX_ROWS && (threads == 0 || rows + with_number[threads] <= MAX_ROWS))
        rows += with_number[threads++];
    free(with_number);
    return threads;
}

/* At least 1. */
static size_t count_rows(const struct timeline *timeline)
{
    size_t rows = 0;

    for (size_t i = 0; i < timeline->trace->locations.count; i++)
        rows += is_row(timeline, i);
    return rows ?: 1;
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

struct timeline *timeline_want(struct trace *trace, struct timeline_window window)
{
    struct timeline *timeline = xcalloc(1, sizeof *timeline);

    *timeline = (struct timeline){.trace = trace,
                                  .window = window,
                                  .threads = threads_that_fit(trace),
                                  .strips = xcalloc(trace->locations.count, sizeof(struct strip))};

    size_t share = fair_share(timeline), slices = share * SLICES_PER_SEGMENT;

    slices = slices < MIN_SLICES ? MIN_SLICES : slices > window.slices ? window.slices : slices;
    timeline->pattern =
        (struct track){.from = window.from, .to = window.to, .limit = share, .slices = slices};
    choose_windows(timeline, share / SEGMENTS_PER_WINDOW ?: 1);
    if (window.has_shares && trace_reads_totals(trace))
        timeline->shares =
            shares_want(trace, (struct totals_stretch){window.from, window.to}, timeline->threads,
                        window.segments / SEGMENTS_PER_SHARE / count_rows(timeline));
    trace_want_into(trace, &timeline_analysis, timeline);
    return timeline;
}

static uint32_t number_function(struct names *names, uint32_t index)
{
    const struct function *function = &names->trace->functions.items[index];
    uint32_t number = map_number(&names->functions, index);

    if (number == json_array_size(names->function_list))
        json_array_append_new(
            names->function_list,
            json_pack("{so ss}", "name", cell_text(function->name), "kind", colour_kind(function)));
    return number;
}

static uint32_t number_path(void *context, uint32_t index)
{
    struct names *names = context;

    if (index == NONE)
        return 0;
    if (map_get(&names->paths, index) == MAP_ABSENT) {
        struct path path = trace_path(names->trace, index);
        uint32_t parent = number_path(names, path.parent);

        json_array_append_new(names->path_list, json_integer(parent));
        json_array_append_new(names->path_list,
                              json_integer(number_function(names, path.function)));
    }
    return map_number(&names->paths, index) + 1;
}

/* The paths of one kind that are not named share a path and a function of their own. */
static uint32_t number_kind(struct names *names, const char *kind)
{
    uint64_t key = map_key(1, intern_text(&names->kinds, kind));

    if (map_get(&names->paths, key) == MAP_ABSENT) {
        json_array_append_new(
            names->function_list,
            json_pack("{so ss}", "name", cell_format("(other %s)", kind), "kind", kind));
        json_array_append_new(names->path_list, json_integer(0));
        json_array_append_new(names->path_list, json_integer(map_number(&names->functions, key)));
    }
    return map_number(&names->paths, key) + 1;
}

static json_t *shares_json(struct names *names, const struct shares *shares, uint32_t location)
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

static json_t *row_json(struct names *names, const struct timeline *timeline, uint32_t index)
{
    const struct location *location = &names->trace->locations.items[index];
    struct strip *strip = &timeline->strips[index];
    json_t *row = json_pack("{so so so so sb sb}", "location", cell_id(index), "rank",
                            cell_id(location->rank), "thread", cell_id(location->thread), "name",
                            cell_text(location->name), "device", location->kind == LOCATION_DEVICE,
                            "is_rank", names->trace->processes.items[location->process].is_rank);

    if (strip->has_gaps && timeline->shares != NULL)
        json_object_set_new(row, "shares", shares_json(names, timeline->shares, index));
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

json_t *timeline_json(struct timeline *timeline, const struct messages *messages)
{
    struct trace *trace = timeline->trace;
    struct names names = {.trace = trace, .path_list = json_array(), .function_list = json_array()};
    json_t *rows = json_array();
    size_t hidden = 0;

    trace_read(trace);
    for (uint32_t i = 0; i < trace->locations.count; i++) {
        const struct location *location = &trace->locations.items[i];

        hidden += is_drawable(trace, location) && location->thread >= timeline->threads;
        if (is_row(timeline, i))
            json_array_append_new(rows, row_json(&names, timeline, i));
    }

    json_t *json =
        json_pack("{so so so so so so so}", "ticks_per_second", cell_count(trace->ticks_per_second),
                  "from", cell_count(timeline->window.from), "to", cell_count(timeline->window.to),
                  "hidden_rows", cell_count(hidden), "functions", names.function_list, "paths",
                  names.path_list, "rows", rows);

    add_windows_and_slices(json, timeline);
    add_overlays(json, timeline, messages);
    map_free(&names.paths);
    map_free(&names.functions);
    intern_free(&names.kinds);
    shares_free(timeline->shares, trace);
    free(timeline->drawn.items);
    free(timeline->strips);
    free(timeline);
    return json;
}
