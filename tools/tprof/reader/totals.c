/* Reads and checks the index of a result's totals, and answers questions about it. */
#include "tools/tprof/reader/totals.h"

#include "common/base/files.h"
#include "common/format/clock.h"
#include "common/format/layout.h"
#include "tools/tprof/reader/stream.h"

#include <inttypes.h>
#include <string.h>
#include <zlib.h>

#define MAX_INDEX_BYTES (UINT64_C(16) << 30)

/* What is left of the index. `take` empties it if it is too short. */
struct rest {
    char *next;
    size_t size;
    bool is_cut;
};

static void *take(struct rest *rest, uint64_t count, size_t size)
{
    char *items = rest->next;

    rest->is_cut |= count > rest->size / size;
    if (rest->is_cut)
        return NULL;
    rest->next += count * size;
    rest->size -= count * size;
    return items;
}

uint64_t summed_time(const struct trace *trace, const struct summed_process *process,
                     uint64_t ticks)
{
    uint64_t time = clock_on_line(process->head->clock_times, process->head->clock_offsets, ticks);

    return time > trace->reader->offset ? time - trace->reader->offset : 0;
}

struct totals_stretch slice_around(const struct trace *trace, const struct summed_process *process,
                                   uint64_t time)
{
    struct totals_stretch slice = {0, time > trace->length ? time + 1 : trace->length + 1};

    for (uint32_t i = process->head->edges; i-- > 0 && slice.begin == 0;) {
        uint64_t edge = summed_time(trace, process, process->edges[i].time);

        *(edge > time ? &slice.end : &slice.begin) = edge;
    }
    return slice;
}

static bool are_in_order(struct stretches stretches)
{
    uint64_t reached = 0;

    EACH (stretch, stretches) {
        if (stretch->begin < reached || stretch->end < stretch->begin)
            return false;
        reached = stretch->end;
    }
    return true;
}

/* Changes the times of the stream's stretches to those of the trace. */
static bool add_stream(struct trace *trace, const struct summed_process *process,
                       const struct totals_stream *entry, struct totals_stretch *stretches)
{
    uint32_t location = index_of(trace, ID_LOCATION, entry->location);
    struct stretches own = {stretches, entry->stretches};

    if (location == NONE || (entry->is_samples != 0) != trace->reader->is_samples)
        return true;
    for (struct totals_stretch *at = stretches; at < stretches + own.count; at++) {
        at->begin = at->begin > 0 ? summed_time(trace, process, at->begin) : 0;
        at->end =
            at->end > 0 && at->end < UINT64_MAX ? summed_time(trace, process, at->end) : at->end;
    }
    trace->reader->totals->locations[location] =
        (struct summed_location){entry, *process, own, false};
    return are_in_order(own) && entry->whole_size <= entry->size && entry->size >> 48 == 0 &&
           entry->offset >> 48 == 0;
}

static bool read_process(struct trace *trace, struct rest *rest, struct summed_process *process)
{
    const struct totals_process *head = process->head = take(rest, 1, sizeof *head);

    if (head == NULL)
        return false;

    const struct totals_stream *streams = take(rest, head->streams, sizeof *streams);

    process->edges = take(rest, head->edges, sizeof *process->edges);

    struct totals_stretch *stretches = take(rest, head->stretches, sizeof *stretches);
    uint64_t ids = 0, used = 0;

    for (int map = 0; map < TOTALS_MAPS; map++) {
        process->maps[map] = take(rest, head->maps[map], sizeof(uint32_t));
        ids += head->maps[map];
    }
    take(rest, ids % 2, sizeof(uint32_t));
    for (uint32_t i = 0; i < head->streams && !rest->is_cut; used += streams[i++].stretches)
        if (streams[i].stretches > head->stretches - used ||
            !add_stream(trace, process, &streams[i], stretches + used))
            return false;
    return !rest->is_cut && head->edges > 0;
}

/* The steps are powers of two, so every process has the edges of the one with the longest slices.
 */
static bool has_longer_slices(const struct summed_process *a, const struct summed_process *b)
{
    return (COMPARE(a->head->step, b->head->step)
                ?: COMPARE(a->edges[a->head->edges - 1].position + 0,
                           b->edges[b->head->edges - 1].position + 0)) > 0;
}

static void find_slices(const struct trace *trace, const struct summed_process *process)
{
    struct totals *totals = trace->reader->totals;
    uint64_t begin = 0, length = totals->index->length;

    for (uint32_t i = 0; process->head != NULL && i < process->head->edges; i++) {
        uint64_t time = summed_time(trace, process, process->edges[i].time);

        if (process->edges[i].kind == EDGE_SLICE && time > begin && time < length) {
            *ARRAY_ADD(totals->slices) = (struct totals_stretch){begin, time};
            begin = time;
        }
    }
    *ARRAY_ADD(totals->slices) = (struct totals_stretch){begin, length};
}

static bool read_index(struct trace *trace, size_t size)
{
    struct totals_index *index = trace->reader->totals->index;
    struct rest rest = {(char *)index, size - sizeof(uint64_t), false};
    struct summed_process process, coarsest = {0};

    if (size < sizeof *index + sizeof(uint64_t) || size % sizeof(uint64_t) != 0 ||
        crc32_z(0, (const Bytef *)index, rest.size) != *(uint64_t *)(rest.next + rest.size) ||
        index->magic != TOTALS_MAGIC || index->version != TOTALS_VERSION)
        return false;
    take(&rest, 1, sizeof *index);
    if (take(&rest, index->windows, sizeof(struct totals_stretch)) == NULL ||
        !are_in_order(trace_windows(trace)) || index->detail > index->length ||
        index->length != trace->length)
        return false;
    for (uint32_t i = 0; i < index->processes; i++) {
        if (!read_process(trace, &rest, &process))
            return false;
        if (coarsest.head == NULL || has_longer_slices(&process, &coarsest))
            coarsest = process;
    }
    find_slices(trace, &coarsest);
    return rest.size == 0;
}

const char *totals_open(struct trace *trace)
{
    struct totals *totals = trace->reader->totals = xcalloc(1, sizeof *totals);
    size_t size = 0;

    totals->folder = path_beside(trace, RESULT_TOTALS);
    totals->locations = xcalloc(trace->locations.count, sizeof *totals->locations);
    totals->window.end = UINT64_MAX;
    totals->phase = NONE;

    char *path = xasprintf("%s/" TOTALS_INDEX, totals->folder);

    totals->index = (struct totals_index *)read_file(path, MAX_INDEX_BYTES, &size);
    note_read_error(trace, totals->index == NULL && is_passing_error(errno) ? errno : 0);
    free(path);
    if (totals->index == NULL)
        return "its totals (the folder " RESULT_TOTALS ") are missing";
    return read_index(trace, size) ? NULL : "its totals (the folder " RESULT_TOTALS ") are damaged";
}

void totals_close(struct totals *totals)
{
    if (totals == NULL)
        return;
    free(totals->folder);
    free(totals->index);
    free(totals->locations);
    free(totals->slices.items);
    free(totals->shares.items);
    intern_free(&totals->share_of);
    free(totals);
}

char *summed_file(const struct trace *trace, const struct summed_location *location)
{
    return xasprintf("%s/%" PRIu64, trace->reader->totals->folder, location->process.head->group);
}

bool trace_is_summed(const struct trace *trace)
{
    return trace->reader->totals != NULL;
}

bool trace_reads_totals(const struct trace *trace)
{
    return trace_is_summed(trace) && !trace->reader->totals->is_unused;
}

double trace_detail_share(const struct trace *trace)
{
    const struct totals *totals = trace->reader->totals;

    return totals != NULL && totals->index->length > 0
               ? (double)totals->index->detail / (double)totals->index->length
               : 1;
}

struct stretches trace_windows(const struct trace *trace)
{
    const struct totals *totals = trace->reader->totals;

    if (totals == NULL)
        return (struct stretches){0};
    return (struct stretches){(const void *)(totals->index + 1), totals->index->windows};
}

struct stretches location_stretches(const struct trace *trace, uint32_t location)
{
    const struct summed_location *summed = summed_location(trace, location);

    return summed != NULL ? summed->stretches : (struct stretches){0};
}

struct stretches trace_slices(const struct trace *trace)
{
    const struct totals *totals = trace->reader->totals;

    if (totals == NULL)
        return (struct stretches){0};
    return (struct stretches){totals->slices.items, totals->slices.count};
}

bool process_mark(const struct trace *trace, uint32_t process, enum schedule_edge_kind kind,
                  uint64_t *time)
{
    const struct process *owner = &trace->processes.items[process];
    const struct summed_location *main =
        owner->first < owner->end ? summed_location(trace, owner->first) : NULL;

    for (uint32_t i = 0; main != NULL && i < main->process.head->edges; i++) {
        if (main->process.edges[i].kind == kind) {
            *time = summed_time(trace, &main->process, main->process.edges[i].time);
            return true;
        }
    }
    return false;
}

struct rounding trace_rounding(const struct trace *trace)
{
    const struct totals *totals = trace->reader->totals;
    struct rounding rounding =
        trace->samples != NULL ? trace_rounding(trace->samples) : (struct rounding){0};

    if (totals == NULL || !totals->was_read)
        return rounding;
    return (struct rounding){totals->is_rounded, totals->window.begin,
                             totals->window.end < trace->length ? totals->window.end
                                                                : trace->length,
                             totals->has_shares || rounding.has_shares};
}

struct totals_findings trace_findings(const struct trace *trace)
{
    const struct totals *totals = trace->reader->totals;

    if (totals == NULL)
        return (struct totals_findings){0};
    return (struct totals_findings){totals->was_read, totals->has_shares,
                                    trace->reader->has_shared_paths};
}

void trace_add_findings(struct trace *trace, struct totals_findings findings)
{
    struct totals *totals = trace->reader->totals;

    if (totals == NULL)
        return;
    totals->was_read = totals->was_read || findings.was_read;
    totals->has_shares = totals->has_shares || findings.has_shares;
    trace->reader->has_shared_paths = trace->reader->has_shared_paths || findings.has_shared_paths;
}

uint64_t cursor_sum_ticks(const struct cursor *at, uint64_t ticks)
{
    const struct totals_process *head = summed_location(at->trace, at->index)->process.head;

    return clock_on_line(head->clock_times, head->clock_offsets, head->clock_times[0] + ticks) -
           clock_on_line(head->clock_times, head->clock_offsets, head->clock_times[0]);
}

uint64_t cursor_sum_time(const struct cursor *at, uint64_t ticks)
{
    return summed_time(at->trace, &summed_location(at->trace, at->index)->process, ticks);
}

uint32_t cursor_sum_index(const struct cursor *at, enum totals_map map, uint32_t id)
{
    static const enum id_kind KINDS[TOTALS_MAPS] = {
        [TOTALS_MAP_REGION] = ID_REGION,       [TOTALS_MAP_SITE] = ID_SITE,
        [TOTALS_MAP_COMM] = ID_COMM,           [TOTALS_MAP_WINDOW] = ID_WINDOW,
        [TOTALS_MAP_HANDLE] = ID_HANDLE,       [TOTALS_MAP_FILE] = ID_FILE,
        [TOTALS_MAP_METRIC] = ID_METRIC_CLASS, [TOTALS_MAP_CONTEXT] = ID_CONTEXT,
        [TOTALS_MAP_SAMPLER] = ID_SAMPLER};
    const struct summed_process *process = &summed_location(at->trace, at->index)->process;

    return id < process->head->maps[map] ? index_of(at->trace, KINDS[map], process->maps[map][id])
                                         : NONE;
}
