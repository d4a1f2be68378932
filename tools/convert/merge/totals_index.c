#include "tools/convert/merge/totals_index.h"

#include "common/base/files.h"
#include "common/base/sort.h"
#include "common/format/layout.h"
#include "common/format/names.h"
#include "common/format/totals.h"
#include "tools/convert/attributes.h"
#include "tools/convert/checked_files.h"
#include "tools/convert/failure.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

static const OTF2_MappingType MAPPINGS[TOTALS_MAPS] = {
    [TOTALS_MAP_REGION] = OTF2_MAPPING_REGION,
    [TOTALS_MAP_SITE] = OTF2_MAPPING_SOURCE_CODE_LOCATION,
    [TOTALS_MAP_COMM] = OTF2_MAPPING_COMM,
    [TOTALS_MAP_WINDOW] = OTF2_MAPPING_RMA_WIN,
    [TOTALS_MAP_HANDLE] = OTF2_MAPPING_IO_HANDLE,
    [TOTALS_MAP_FILE] = OTF2_MAPPING_IO_FILE,
    [TOTALS_MAP_METRIC] = OTF2_MAPPING_METRIC,
    [TOTALS_MAP_CONTEXT] = OTF2_MAPPING_CALLING_CONTEXT,
    [TOTALS_MAP_SAMPLER] = OTF2_MAPPING_INTERRUPT_GENERATOR};

typedef ARRAY(struct totals_stretch) stretch_array;

struct index_writer {
    const struct merged_run *run;
    FILE *file;
    uLong sum;
    bool has_failed;
};

void totals_index_read(struct merged_run *run, struct process *process,
                       const struct records *digest)
{
    struct record record;

    for (size_t cursor = 0; records_next(digest, &cursor, &record);) {
        const struct totals_stream *stream = RECORD_AS(&record, struct totals_stream);

        if (record.kind == SPOOL_DETAIL && record.size >= sizeof process->detail)
            process->detail = *RECORD_AS(&record, struct spool_detail);
        if ((record.kind == SPOOL_SUMMED && record.size >= sizeof(uint64_t) &&
             process->totals.words.count == 0) ||
            (record.kind == SPOOL_SUMMED_STREAM && stream != NULL &&
             process->totals.words.count > 0 &&
             stream->stretches == (record.size - sizeof *stream) / sizeof(struct totals_stretch)))
            records_add(&process->totals, record.kind, record.data, record.size, NULL, 0);
    }
    if (process->totals.words.count > 0)
        attributes_map(run, process, SUMMED_ATTRIBUTE, ATTRIBUTE_SUMMED,
                       "The events until measurement is on again are only in the totals");
}

bool totals_index_is_needed(const struct merged_run *run)
{
    EACH (process, run->processes)
        if (process->totals.words.count > 0)
            return true;
    return false;
}

static uint64_t since_start(const struct merged_run *run, const struct process *process,
                            uint64_t time)
{
    if (time == 0 || time == UINT64_MAX)
        return time;
    time = clock_correct(&run->clocks.items[process->clock], time);
    return time > run->first_time ? time - run->first_time : 0;
}

/* Leaves of `windows` what lies within the process's `count` stretches. */
static void narrow(stretch_array *windows, const struct merged_run *run,
                   const struct process *process, const struct totals_stretch *stretches,
                   size_t count)
{
    stretch_array shared = {0};

    for (size_t own = 0, at = 0; own < count && at < windows->count;) {
        struct totals_stretch a = windows->items[at];
        struct totals_stretch b = {since_start(run, process, stretches[own].begin),
                                   since_start(run, process, stretches[own].end)};
        struct totals_stretch both = {a.begin > b.begin ? a.begin : b.begin,
                                      a.end < b.end ? a.end : b.end};

        if (both.begin < both.end)
            *ARRAY_ADD(shared) = both;
        *(a.end < b.end ? &at : &own) += 1;
    }
    free(windows->items);
    *windows = shared;
}

/* The time in which a summed process was to keep events. Outside it, a stream's first and last
 * moment lie in no gap either, but they make no window. It is empty if that time never came. */
static struct totals_stretch wanted_time(const struct process *process)
{
    struct totals_stretch wanted = {
        0, process->detail.room > 0 && process->detail.to_ns == 0 ? UINT64_MAX : 0};
    struct record summed;

    records_next(&process->totals, &(size_t){0}, &summed);

    const struct schedule_edge *edges = (const void *)((const uint64_t *)summed.data + 1);

    for (size_t i = 0;
         i < (summed.size - sizeof(uint64_t)) / sizeof *edges && process->detail.room > 0; i++) {
        if (edges[i].kind == EDGE_CHOSEN_BEGIN)
            wanted = (struct totals_stretch){edges[i].time > edges->time ? edges[i].time : 0,
                                             UINT64_MAX};
        else if (edges[i].kind == EDGE_CHOSEN_END)
            wanted.end = edges[i].time;
    }
    return wanted;
}

/* The first summed process, if all of them ended before the stretch that the user chose. */
static const struct process *missed_choice(const struct merged_run *run)
{
    const struct process *first = NULL;

    EACH (process, run->processes) {
        if (process->totals.words.count == 0)
            continue;
        if (process->detail.to_ns == 0 || process->detail.room == 0 || wanted_time(process).end > 0)
            return NULL;
        first = first ?: process;
    }
    return first;
}

void totals_index_add_note(struct merged_run *run)
{
    const struct process *process = missed_choice(run);

    if (process != NULL)
        merged_run_property(run, process, PROPERTY_NOTE,
                            "No single events were kept, since the run did not last the %g s that "
                            "--detail-from asks for.",
                            (double)process->detail.from_ns / 1e9);
}

static stretch_array windows_of_run(const struct merged_run *run)
{
    stretch_array windows = {0};
    struct record record;

    if (missed_choice(run) == NULL)
        *ARRAY_ADD(windows) = (struct totals_stretch){0, run->last_time - run->first_time};
    EACH (process, run->processes) {
        if (process->totals.words.count == 0)
            continue;

        struct totals_stretch wanted = wanted_time(process);

        /* A process that ended before the chosen stretch takes nothing from it. */
        if (wanted.end > 0 || process->detail.room == 0)
            narrow(&windows, run, process, &wanted, 1);
        for (size_t cursor = 0; records_next(&process->totals, &cursor, &record);) {
            const struct totals_stream *stream = record.data;

            if (record.kind == SPOOL_SUMMED_STREAM)
                narrow(&windows, run, process, (const void *)(stream + 1), stream->stretches);
        }
    }
    return windows;
}

static void put(struct index_writer *writer, const void *bytes, size_t size)
{
    if (size == 0)
        return;
    writer->sum = crc32_z(writer->sum, bytes, size);
    writer->has_failed |= fwrite(bytes, size, 1, writer->file) != 1;
}

/* A stream of samples has the location of its thread. */
static struct totals_stream with_location(const struct process *process, struct totals_stream entry)
{
    uint64_t stream = entry.location;

    EACH (samples, process->samples) {
        if (samples->file == entry.location) {
            entry.is_samples = true;
            stream = samples->stream;
        }
    }

    const struct location *location = process_location(process, (uint32_t)stream);

    entry.location = location != NULL ? location->ref : OTF2_UNDEFINED_LOCATION;
    return entry;
}

static void put_process(struct index_writer *writer, const struct process *process)
{
    const struct clock *clock = &writer->run->clocks.items[process->clock];
    struct totals_process head = {.group = process->ref,
                                  .clock_times = {clock->first.time, clock->last.time},
                                  .clock_offsets = {clock->first.offset, clock->last.offset}};
    ARRAY(struct totals_stream) streams = {0};
    stretch_array stretches = {0};
    struct record summed, record;
    size_t cursor = 0, ids = 0;

    records_next(&process->totals, &cursor, &summed);
    while (records_next(&process->totals, &cursor, &record)) {
        const struct totals_stream *stream = record.data;

        *ARRAY_ADD(streams) = with_location(process, *stream);
        for (size_t i = 0; i < stream->stretches; i++)
            *ARRAY_ADD(stretches) = ((const struct totals_stretch *)(stream + 1))[i];
    }
    head.step = *(const uint64_t *)summed.data;
    head.streams = (uint32_t)streams.count;
    head.edges = (uint32_t)((summed.size - sizeof head.step) / sizeof(struct schedule_edge));
    head.stretches = (uint32_t)stretches.count;
    for (int map = 0; map < TOTALS_MAPS; map++)
        ids += head.maps[map] = (uint32_t)process->maps[MAPPINGS[map]].count;
    put(writer, &head, sizeof head);
    put(writer, streams.items, streams.count * sizeof *streams.items);
    put(writer, (const uint64_t *)summed.data + 1, head.edges * sizeof(struct schedule_edge));
    put(writer, stretches.items, stretches.count * sizeof *stretches.items);
    for (int map = 0; map < TOTALS_MAPS; map++)
        put(writer, process->maps[MAPPINGS[map]].items, head.maps[map] * sizeof(uint32_t));
    put(writer, &(uint32_t){0}, ids % 2 * sizeof(uint32_t));
    free(streams.items);
    free(stretches.items);
}

static void put_index(struct index_writer *writer)
{
    const struct merged_run *run = writer->run;
    stretch_array windows = windows_of_run(run);
    struct totals_index head = {TOTALS_MAGIC, TOTALS_VERSION, .windows = windows.count,
                                .length = run->last_time - run->first_time};

    EACH (process, run->processes)
        head.processes += process->totals.words.count > 0;
    EACH (window, windows)
        head.detail += window->end - window->begin;
    put(writer, &head, sizeof head);
    put(writer, windows.items, windows.count * sizeof *windows.items);
    EACH (process, run->processes)
        if (process->totals.words.count > 0)
            put_process(writer, process);
    put(writer, &(uint64_t){writer->sum}, sizeof(uint64_t));
    free(windows.items);
}

static void link_process(const struct process *process, const char *folder)
{
    char *from = xasprintf("%s/" SPOOL_TOTALS, process->folder);
    char *to = xasprintf("%s/" RESULT_TOTALS "/%" PRIu32, folder, process->ref);

    if (!link_or_copy(from, to))
        failure_note_errno("copy", from);
    free(from);
    free(to);
}

bool totals_index_write(const struct merged_run *run, const char *folder)
{
    if (!totals_index_is_needed(run))
        return true;
    if (!checked_make_folder(folder, RESULT_TOTALS))
        return false;

    char *path = xasprintf("%s/" RESULT_TOTALS "/" TOTALS_INDEX, folder);
    struct index_writer writer = {run, fopen(path, "we"), 0, false};

    if (writer.file != NULL)
        put_index(&writer);
    checked_close(writer.file, path, writer.file != NULL && !writer.has_failed);
    EACH (process, run->processes)
        if (process->totals.words.count > 0 && !failure_is_noted())
            link_process(process, folder);
    free(path);
    return !failure_is_noted();
}
