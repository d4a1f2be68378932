#include "tools/convert/process/conversion.h"

#include "common/base/files.h"
#include "common/format/clock.h"
#include "common/format/identity.h"
#include "common/format/layout.h"
#include "tools/convert/digest.h"
#include "tools/convert/families/family.h"
#include "tools/convert/otf2_output.h"
#include "tools/convert/process/regions.h"
#include "tools/convert/process/stream_reader.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* No run lasts this many ticks: about two years at 4 GHz. */
#define MAX_RUN_TICKS (UINT64_C(1) << 58)
#define MAX_ARGUMENTS 256

struct process_converter {
    struct conversion conversion;
    const char *source, *target;
    char *draft; /* a private archive, whose event files are moved to `target` */
    OTF2_Archive *archive;
    struct regions regions;
    void *states[TPROF_FAMILIES];
    uint32_t command_words;
    uint64_t end_time; /* no event after it counts */
};

static void note_damage(struct process_converter *converter, uint64_t time)
{
    struct spool_process *header = &converter->conversion.header;

    if (header->stop != SPOOL_STOP_DAMAGED || time < header->stop_time)
        header->stop_time = time;
    header->stop = SPOOL_STOP_DAMAGED;
}

static void read_definitions(struct process_converter *converter)
{
    struct conversion *conversion = &converter->conversion;
    struct records *digest = &conversion->digest;
    struct record record;
    struct stream_reader reader;
    size_t cursor = 0;

    if (stream_reader_open(&reader, converter->source, &conversion->header,
                           SPOOL_DEFINITIONS_STREAM)) {
        while (stream_reader_refill(&reader, 1))
            while (reader.next < reader.end)
                *ARRAY_ADD(digest->words) = *reader.next++;
        if (reader.is_cut)
            note_damage(converter, conversion->header.first.ticks);
        stream_reader_close(&reader);
    } else if (conversion->header.state != SPOOL_RUNNING && conversion->header.stop == 0) {
        note_damage(converter, conversion->header.first.ticks);
    }
    /* The process may have died within its last definition. What only a digest holds is damage. */
    for (size_t next = 0; records_next(digest, &next, &record) && record.kind != SPOOL_LOCATION;
         cursor = next)
        if (record.kind == SPOOL_COMMAND)
            for (size_t i = converter->command_words = 0; i < record.size; i++)
                converter->command_words += ((const char *)record.data)[i] == '\0';
    if (cursor < digest->words.count && conversion->header.state == SPOOL_EXITED &&
        conversion->header.stop == 0)
        note_damage(converter, conversion->header.first.ticks);
    digest->words.count = cursor;
}

static void convert_record(struct process_converter *converter, struct timeline *timeline,
                           const struct record *record)
{
    unsigned number = TPROF_FAMILY_OF(record->kind);
    const struct family *family = number < TPROF_FAMILIES ? families[number] : NULL;

    if (number == TPROF_FAMILY_CORE)
        regions_record(timeline, record);
    else if (family != NULL && family->convert_record != NULL)
        family->convert_record(converter->states[number], timeline, record);
}

/* Returns false if the stream stops making sense. `*last_fold` is the region of the fold record
 * that ends it, if one does. */
static bool convert_events(struct process_converter *converter, struct timeline *timeline,
                           struct stream_reader *reader, uint32_t *last_fold)
{
    uint64_t time = 0, latest = converter->conversion.header.first.ticks + MAX_RUN_TICKS;

    while (reader->next < reader->end || stream_reader_refill(reader, 1)) {
        uint32_t code = (uint32_t)*reader->next, type = SPOOL_TYPE_OF(code);
        size_t words = type == SPOOL_RECORD ? 1 + SPOOL_WORDS_OF(code) : 1;

        if (type == 0 || words > 1 + SPOOL_WORDS(TPROF_MAX_PAYLOAD) ||
            ((size_t)(reader->end - reader->next) < words && !stream_reader_refill(reader, words)))
            return false;

        const uint64_t *word = reader->next;

        reader->next += words;
        time = code == SPOOL_RECORD_CODE(SPOOL_TIME, 1) ? word[1] : time + (*word >> 32);
        if (time > converter->end_time)
            return time <= latest;
        if (converter->regions.has_throttled)
            timeline_close_throttled(timeline, time);
        if (timeline->time < time)
            timeline->time = time;
        *last_fold = code == SPOOL_RECORD_CODE(SPOOL_FOLD, 3) ? (uint32_t)word[1] : 0;
        if (type == SPOOL_ENTER)
            timeline_enter(timeline, SPOOL_REGION_OF(code));
        else if (type == SPOOL_LEAVE)
            timeline_leave(timeline, SPOOL_REGION_OF(code));
        else
            convert_record(
                converter, timeline,
                &(struct record){SPOOL_KIND_OF(code), (words - 1) * sizeof *word, word + 1});
    }
    return !reader->is_cut;
}

/* The process's strings 0, 1, 2… are the words of its command. */
static void begin_program(const struct process_converter *converter, struct timeline *timeline)
{
    OTF2_StringRef arguments[MAX_ARGUMENTS];
    uint32_t count = 0;

    for (; count + 1 < converter->command_words && count < MAX_ARGUMENTS; count++)
        arguments[count] = count + 1;
    OTF2_EvtWriter_ProgramBegin(timeline->writer, NULL, timeline->time,
                                converter->command_words > 0 ? 0 : OTF2_UNDEFINED_STRING, count,
                                arguments);
    timeline_enter(timeline, SPOOL_ROOT_REGION);
    if (converter->conversion.header.began_paused)
        OTF2_EvtWriter_MeasurementOnOff(timeline->writer, NULL, timeline->time,
                                        OTF2_MEASUREMENT_OFF);
}

static bool lacks_proper_end(const struct spool_process *header)
{
    return header->state == SPOOL_RUNNING || header->state == SPOOL_DIED;
}

static void end_timeline(struct process_converter *converter, struct timeline *timeline,
                         struct spool_location *location, uint32_t last_fold)
{
    const struct spool_process *header = &converter->conversion.header;
    uint64_t closed = location->header.end_time;
    uint64_t end = closed != 0 && closed < converter->end_time ? closed : converter->end_time;

    timeline_close_throttled(timeline, end);
    if (lacks_proper_end(header) && header->stop == SPOOL_NOT_STOPPED && closed == 0) {
        location->last_function = timeline_innermost(timeline, TPROF_PARADIGM_COMPILER);
        location->last_mpi_call = timeline_innermost(timeline, TPROF_PARADIGM_MPI);
        if (location->last_mpi_call == 0 && last_fold < converter->regions.all.count &&
            converter->regions.all.items[last_fold].paradigm == TPROF_PARADIGM_MPI)
            location->last_mpi_call = last_fold;
    }
    for (int i = 0; i < TPROF_FAMILIES; i++)
        if (families[i] != NULL && families[i]->convert_thread_end != NULL)
            families[i]->convert_thread_end(converter->states[i], timeline);
    if (timeline->time < end)
        timeline->time = end;
    timeline_close_to(timeline, 0);
    if (location->stream == 0)
        OTF2_EvtWriter_ProgramEnd(timeline->writer, NULL, timeline->time,
                                  header->state == SPOOL_EXITED ? header->exit_status
                                                                : OTF2_UNDEFINED_INT64);
    location->last_time = timeline->time;
}

static void write_timeline(struct process_converter *converter, struct timeline *timeline,
                           struct spool_location *location)
{
    const struct spool_process *header = &converter->conversion.header;
    uint32_t last_fold = 0;
    struct stream_reader reader;
    bool is_open = stream_reader_open(&reader, converter->source, header, location->stream);

    location->header = is_open ? reader.header : (struct spool_stream){0};
    if (location->stream == 0 || location->header.kind == SPOOL_DEFINITIONS)
        location->header.kind = SPOOL_THREAD;
    timeline->time = location->first_time = header->first.ticks;
    regions_begin(&converter->regions, location->header.counters);
    if (location->stream == 0)
        begin_program(converter, timeline);
    /* A process can die between making a stream's file and writing its header. */
    if (is_open ? !convert_events(converter, timeline, &reader, &last_fold)
                : !lacks_proper_end(header) && header->stop == SPOOL_NOT_STOPPED)
        note_damage(converter, timeline->time);
    if (is_open)
        stream_reader_close(&reader);
    end_timeline(converter, timeline, location, last_fold);
}

static bool convert_stream(struct process_converter *converter, uint32_t stream)
{
    struct spool_location location = {.stream = stream};
    struct timeline timeline = {
        .writer = OTF2_Archive_GetEvtWriter(converter->archive, stream),
        .thread = stream,
        .regions = &converter->regions,
    };

    if (timeline.writer == NULL)
        return false;
    timeline.attributes = OTF2_AttributeList_New();
    write_timeline(converter, &timeline, &location);
    OTF2_EvtWriter_GetNumberOfEvents(timeline.writer, &location.events);
    OTF2_Archive_CloseEvtWriter(converter->archive, timeline.writer);
    OTF2_AttributeList_Delete(timeline.attributes);
    free(timeline.scopes.items);
    records_add(&converter->conversion.digest, SPOOL_LOCATION, &location, sizeof location, NULL, 0);

    char *from = xasprintf("%s/traces/%" PRIu32 ".evt", converter->draft, stream);
    char *to = xasprintf("%s/%" PRIu32 ".evt", converter->target, stream);
    bool is_whole =
        !otf2_output_has_failed() && otf2_output_is_whole(from) && rename(from, to) == 0;

    free(from);
    free(to);
    return is_whole;
}

/* Nobody saw the process die, so it ends with the last sign of life from any of its threads. */
static uint64_t last_sign_of_life(const struct process_converter *converter,
                                  const stream_array *streams)
{
    const struct spool_process *header = &converter->conversion.header;
    uint64_t last = header->last.ticks;
    struct stream_reader reader;

    for (size_t i = 0; i < streams->count; i++) {
        if (!stream_reader_open(&reader, converter->source, header, streams->items[i]))
            continue;
        last = reader.header.time > last ? reader.header.time : last;
        last = reader.header.end_time > last ? reader.header.end_time : last;
        stream_reader_close(&reader);
    }
    return last;
}

static void find_end_time(struct process_converter *converter, const stream_array *streams,
                          bool is_alive)
{
    struct spool_process *header = &converter->conversion.header;
    struct spool_identity self;

    identity_of_self(&self);
    if (header->state == SPOOL_RUNNING) {
        bool has_same_clock = identity_shares_clocks(&header->identity, &self);
        struct spool_anchor now = clock_anchor(header->is_monotonic);

        header->end_time =
            is_alive && has_same_clock ? now.ticks : last_sign_of_life(converter, streams);
        header->state = is_alive ? SPOOL_RUNNING : SPOOL_DIED;
        /* Its own two readings may lie too close together to give the clock's rate. */
        if (has_same_clock && header->last.monotonic_ns - header->first.monotonic_ns < 10000000)
            header->last = now;
    }
    if (header->first.ticks >> 62 != 0)
        header->first.ticks = 0;
    if (header->end_time - header->first.ticks > MAX_RUN_TICKS) {
        header->end_time = header->first.ticks;
        note_damage(converter, header->end_time);
    }
    converter->end_time = header->end_time;
    if (header->stop != SPOOL_NOT_STOPPED && header->stop_time < converter->end_time)
        converter->end_time = header->stop_time;
}

static bool convert_streams(struct process_converter *converter, const stream_array *streams)
{
    bool is_whole = true;

    regions_read(&converter->regions, &converter->conversion.digest);
    for (int i = 0; i < TPROF_FAMILIES; i++)
        if (families[i] != NULL && families[i]->convert_begin != NULL)
            converter->states[i] = families[i]->convert_begin(&converter->conversion);
    for (size_t i = 0; is_whole && i < streams->count; i++)
        is_whole = convert_stream(converter, streams->items[i]);
    for (int i = 0; i < TPROF_FAMILIES; i++)
        if (families[i] != NULL && families[i]->convert_end != NULL)
            families[i]->convert_end(converter->states[i], &converter->conversion);
    regions_free(&converter->regions);
    return is_whole;
}

static bool convert(struct process_converter *converter, bool is_alive, bool is_stranded)
{
    struct conversion *conversion = &converter->conversion;
    struct spool_process *header = &conversion->header;
    stream_array streams = spool_files_streams(converter->source, header);

    /* The end first: all that is recorded by then has its definitions when they are read. */
    find_end_time(converter, &streams, is_alive);
    if (is_stranded && header->stop == SPOOL_NOT_STOPPED) {
        header->stop = SPOOL_STOP_STRANDED;
        header->stop_time = last_sign_of_life(converter, &streams);
    }
    read_definitions(converter);
    conversion->has_gaps = lacks_proper_end(header) || header->stop != 0 || header->was_paused;
    converter->archive = otf2_output_open(converter->draft, "traces", 0);

    bool is_whole = converter->archive != NULL && convert_streams(converter, &streams);

    if (converter->archive != NULL)
        otf2_output_close(converter->archive);
    free(streams.items);
    return is_whole && digest_write(converter->target, header, &conversion->digest);
}

bool convert_process(const char *source, const char *target, bool is_alive, char **error)
{
    struct process_converter converter = {.source = source, .target = target};
    bool is_stranded;

    if (spool_files_header(source, &converter.conversion.header, &is_stranded) != HEADER_GOOD) {
        *error = xasprintf("%s/" SPOOL_HEADER " cannot be read", source);
        return false;
    }
    converter.draft = xasprintf("%s/draft", target);

    bool is_done = remove_tree(converter.draft) && convert(&converter, is_alive, is_stranded);

    if (!is_done)
        *error = otf2_output_failure(target);
    else if (strcmp(source, target) == 0)
        spool_files_delete(source, &converter.conversion.header);
    remove_tree(converter.draft);
    free(converter.draft);
    records_free(&converter.conversion.digest);
    return is_done;
}
