#include "tools/tprof/web/timeline.h"

#include "common/base/sort.h"
#include "tools/tprof/output/report.h"
#include "tools/tprof/reader/analysis.h"
#include "tools/tprof/reader/paths.h"
#include "tools/tprof/web/colours.h"
#include "tools/tprof/web/overlays.h"

#include <math.h>

/* Beyond this many rows, each process shows only its first threads. */
#define MAX_ROWS 8192
#define MIN_SLICES 16
#define MAX_SLICES 65536
#define CRITICAL_STEPS 16384
/* A slice takes about half as many bytes as an exact segment. */
#define SLICES_PER_SEGMENT 2

struct timeline {
    struct trace *trace;
    struct timeline_window window;
    uint32_t threads;     /* shown of each process */
    struct track pattern; /* what every track starts as */
    struct track *tracks; /* by location */
};

/* The call paths and functions that the tracks use, numbered from 1 and 0 in the order of use. */
struct names {
    const struct trace *trace;
    struct map paths, functions;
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
        from, to > from ? to : from + 1, 0, (uint32_t)trace->locations.count, segments, MAX_SLICES};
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

static void *begin(void *result, const struct cursor *at)
{
    const struct timeline *timeline = result;

    return is_row(timeline, at->index) ? xmemdup(&timeline->pattern, sizeof(struct track)) : NULL;
}

static void enter(void *track, const struct cursor *at, const struct frame *frame)
{
    track_add(track, at->time, at->depth > 1 ? frame[-1].path : NONE);
}

static void leave(void *track, const struct cursor *at, const struct frame *frame)
{
    track_add(track, at->time, frame->path);
}

static void merge(void *result, void *track, const struct cursor *at)
{
    track_end(track, NONE);
    ((struct timeline *)result)->tracks[at->index] = *(struct track *)track;
    free(track);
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
                                  .tracks = xcalloc(trace->locations.count, sizeof(struct track))};

    size_t share = fair_share(timeline), slices = share * SLICES_PER_SEGMENT;

    slices = slices < MIN_SLICES ? MIN_SLICES : slices > window.slices ? window.slices : slices;
    timeline->pattern =
        (struct track){.from = window.from, .to = window.to, .limit = share, .slices = slices};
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

static uint32_t number_path(struct names *names, uint32_t index)
{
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

json_t *track_json(struct track *track)
{
    json_t *segments = json_array();

    EACH (segment, track->segments) {
        json_array_append_new(segments, cell_count(segment->length));
        json_array_append_new(segments, json_integer(segment->path));
    }
    free(track->segments.items);
    return json_pack("{so so}", "slice", track->is_reduced ? cell_count(track->step) : json_null(),
                     "segments", segments);
}

static json_t *row_json(struct names *names, uint32_t index, struct track *track)
{
    const struct location *location = &names->trace->locations.items[index];
    json_t *row = json_pack("{so so so so sb sb}", "location", cell_id(index), "rank",
                            cell_id(location->rank), "thread", cell_id(location->thread), "name",
                            cell_text(location->name), "device", location->kind == LOCATION_DEVICE,
                            "is_rank", names->trace->processes.items[location->process].is_rank);

    EACH (segment, track->segments)
        segment->path = number_path(names, segment->path);
    json_object_update_new(row, track_json(track));
    return row;
}

/* Waits are drawn as a thin stripe, so they get less detail than the calls. */
static void add_overlays(json_t *json, const struct timeline *timeline,
                         const struct messages *messages)
{
    struct track pattern = timeline->pattern;

    add_messages(json, messages, &timeline->window);
    pattern.limit /= 2;
    pattern.slices /= 2;
    add_waits(json, timeline->trace, &timeline->window, pattern);
    pattern.limit = pattern.slices = CRITICAL_STEPS;
    add_critical_path(json, timeline->trace, pattern);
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
            json_array_append_new(rows, row_json(&names, i, &timeline->tracks[i]));
    }

    json_t *json =
        json_pack("{so so so so so so so}", "ticks_per_second", cell_count(trace->ticks_per_second),
                  "from", cell_count(timeline->window.from), "to", cell_count(timeline->window.to),
                  "hidden_rows", cell_count(hidden), "functions", names.function_list, "paths",
                  names.path_list, "rows", rows);

    add_overlays(json, timeline, messages);
    map_free(&names.paths);
    map_free(&names.functions);
    free(timeline->tracks);
    free(timeline);
    return json;
}
