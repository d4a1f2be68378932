#include "tools/convert/process/conversion.h"

#include "common/base/files.h"
#include "common/base/sort.h"
#include "common/format/clock.h"
#include "common/format/identity.h"
#include "common/format/layout.h"
#include "common/format/names.h"
#include "tools/convert/checked_files.h"
#include "tools/convert/digest.h"
#include "tools/convert/failure.h"
#include "tools/convert/families/family.h"
#include "tools/convert/otf2_output.h"
#include "tools/convert/process/event_file.h"
#include "tools/convert/process/pulse.h"
#include "tools/convert/process/spool_files.h"
#include "tools/convert/process/stream_reader.h"
#include "tools/convert/process/stretches.h"
#include "tools/convert/process/totals_file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Two readings of the clocks that are closer together than this give no reliable rate. */
#define MIN_RATE_SPAN_NS 10000000
#define MAX_TRIES 8

/* Copies a stream of definitions into the digest. Returns false if it is damaged. */
static bool load_definitions(struct process_converter *converter, uint32_t stream)
{
    struct conversion *conversion = &converter->conversion;
    struct stream_reader reader;

    if (!stream_reader_open(&reader, &converter->files, stream))
        return conversion->header.state == SPOOL_RUNNING ||
               conversion->header.stop != SPOOL_NOT_STOPPED;
    while (stream_reader_refill(&reader))
        for (; reader.words.count > 0; reader.words.count--)
            *ARRAY_ADD(conversion->digest.words) = *reader.words.items++;

    bool is_whole = !reader.is_cut;

    stream_reader_close(&reader);
    return is_whole;
}

static uint32_t count_words(const struct record *command)
{
    uint32_t count = 0;

    for (size_t i = 0; i < command->size; i++)
        count += ((const char *)command->data)[i] == '\0';
    return count;
}

static bool is_of_converter(uint16_t kind)
{
    return kind == SPOOL_LOCATION || kind == SPOOL_SUMMED || kind == SPOOL_SUMMED_STREAM;
}

static void add_definitions(struct process_converter *converter, uint32_t stream)
{
    const struct spool_process *header = &converter->conversion.header;
    struct records *digest = &converter->conversion.digest;
    struct record record;
    size_t cursor = digest->words.count;

    if (!load_definitions(converter, stream))
        note_damage(converter, header->first.ticks);
    /* The definitions end before one that is incomplete, since the process may have died while it
     * wrote that. They also end before one that no recorder writes. */
    for (size_t next = cursor;
         records_next(digest, &next, &record) && !is_of_converter(record.kind); cursor = next)
        if (record.kind == SPOOL_COMMAND)
            converter->command_words = count_words(&record);
    if (cursor < digest->words.count && converter->has_final_header &&
        header->state == SPOOL_EXITED && header->stop == SPOOL_NOT_STOPPED)
        note_damage(converter, header->first.ticks);
    digest->words.count = cursor;
}

/* The renewed streams come first, so the last has all that they refer to. */
static void read_definitions(struct process_converter *converter)
{
    stream_array streams = spool_files_definitions(&converter->files);

    EACH (stream, streams)
        add_definitions(converter, *stream);
    free(streams.items);
}

/* The latest time in the streams, or `last` if that is later. */
static uint64_t last_sign_of_life(const struct process_converter *converter,
                                  const stream_array *streams, uint64_t last)
{
    struct stream_reader reader;

    EACH (stream, *streams) {
        if (!stream_reader_open(&reader, &converter->files, *stream))
            continue;
        last = reader.header.time > last ? reader.header.time : last;
        last = reader.header.end_time > last ? reader.header.end_time : last;
        stream_reader_close(&reader);
    }
    return last;
}

/* Ends a process that has not recorded its own end. Returns whether that moment is known. */
static bool find_unrecorded_end(struct process_converter *converter, const stream_array *streams,
                                bool is_alive)
{
    struct spool_process *header = &converter->conversion.header;
    struct spool_anchor now = clock_anchor(header->is_monotonic);
    struct spool_identity self;

    identity_of_self(&self);

    bool has_same_clock = identity_shares_clocks(&header->identity, &self);

    header->end_time = is_alive && has_same_clock
                           ? now.ticks
                           : last_sign_of_life(converter, streams, header->last.ticks);

    bool has_pulse = pulse_extend_life(&converter->pulse, header);

    if (!is_alive)
        pulse_set_ending(&converter->pulse, header);
    /* The process's own two readings of the clocks may be too close together. */
    if (has_same_clock && header->last.monotonic_ns - header->first.monotonic_ns < MIN_RATE_SPAN_NS)
        header->last = now;
    return is_alive || has_pulse || converter->pulse.ending != SPOOL_NOT_ENDED;
}

static void note_unseen(struct process_converter *converter, const char *text)
{
    digest_add_property(&converter->conversion.digest, PROPERTY_UNSEEN, text);
}

/* Returns whether the end is known. */
static bool find_end_time(struct process_converter *converter, const stream_array *streams,
                          bool is_alive)
{
    struct spool_process *header = &converter->conversion.header;

    converter->has_final_header = header->state != SPOOL_RUNNING;

    bool is_known =
        converter->has_final_header || find_unrecorded_end(converter, streams, is_alive);

    if (header->first.ticks >> 62 != 0)
        header->first.ticks = 0;
    if (header->end_time - header->first.ticks > MAX_RUN_TICKS) {
        header->end_time = header->first.ticks;
        note_damage(converter, header->end_time);
    }
    converter->end_time = header->end_time;
    if (header->stop != SPOOL_NOT_STOPPED && header->stop_time < converter->end_time)
        converter->end_time = header->stop_time;
    return is_known;
}

static bool convert_streams(struct process_converter *converter)
{
    bool is_whole = true;

    regions_read(&converter->regions, &converter->conversion.digest);
    for (int i = 0; i < TPROF_FAMILIES; i++)
        if (families[i] != NULL && families[i]->convert_begin != NULL)
            converter->states[i] = families[i]->convert_begin(&converter->conversion);
    summing_run(converter);
    if (converter->conversion.is_summed) {
        totals_file_join_slices(converter);
        stretches_fit_windows(converter);
    }
    EACH (plan, converter->streams)
        is_whole = is_whole && event_file_write(converter, plan);
    is_whole = is_whole && (!converter->conversion.is_summed || totals_file_write(converter));
    for (int i = 0; i < TPROF_FAMILIES; i++)
        if (families[i] != NULL && families[i]->convert_end != NULL)
            families[i]->convert_end(converter->states[i], &converter->conversion);
    regions_free(&converter->regions);
    return is_whole;
}

bool waits_for_this_converter(const struct spool_process *header)
{
    struct spool_identity self;

    if (header->state != SPOOL_EXITED || header->identity.pid != (uint32_t)getppid())
        return false;
    identity_of_self(&self);
    return identity_liveness(&header->identity, &self) == IS_ALIVE;
}

/* A process that exits waits for its conversion, which is thus a part of what tracing cost it. */
static void note_conversion_cost(struct conversion *conversion)
{
    char text[32];

    if (!waits_for_this_converter(&conversion->header))
        return;
    snprintf(text, sizeof text, "%" PRIu64, clock_ns(CLOCK_PROCESS_CPUTIME_ID));
    digest_add_property(&conversion->digest, PROPERTY_CONVERSION_COST_NS, text);
}

/* Writes the event files and the digest into the draft. */
static bool write_draft(struct process_converter *converter, const stream_array *streams,
                        bool is_alive, bool is_stranded)
{
    struct conversion *conversion = &converter->conversion;
    struct spool_process *header = &conversion->header;

    /* The end time is fixed before the definitions are read. A live process has then already
     * defined all that its events up to that time refer to. */
    bool is_end_known = find_end_time(converter, streams, is_alive);

    /* Of a process without an end, the watcher's last copy shows as much as a live look does. */
    bool is_saved = converter->pulse.alive.ticks != 0,
         ends_at_copy = is_stranded && is_saved && !converter->has_final_header;

    if (is_stranded && !ends_at_copy && header->stop == SPOOL_NOT_STOPPED) {
        header->stop = SPOOL_STOP_STRANDED;
        header->stop_time = last_sign_of_life(
            converter, streams, is_saved ? converter->pulse.alive.ticks : header->last.ticks);
    }
    EACH (stream, *streams)
        *ARRAY_ADD(converter->streams) = (struct stream_plan){.stream = *stream};
    summing_read_tails(converter);
    read_definitions(converter);
    if (!is_end_known && !is_stranded)
        note_unseen(converter,
                    "A process was not watched, so the moment of its death is not known: "
                    "its open calls end at its last event.");
    if (ends_at_copy && !is_alive)
        note_unseen(converter,
                    "The buffers of a process were lost on its own host, so its last "
                    "seconds may be missing: it ends where it stood when they were last saved.");
    pulse_add_readings(&converter->pulse, header, &conversion->digest);
    conversion->has_gaps =
        lacks_proper_end(header) || header->stop != SPOOL_NOT_STOPPED || header->was_paused;
    converter->archive = otf2_output_open_events(converter->draft);
    if (converter->archive == NULL)
        return false;

    bool is_whole = convert_streams(converter);

    is_whole = otf2_output_close(converter->archive) && is_whole;
    note_conversion_cost(conversion);
    return is_whole && digest_write(converter->draft, header, &conversion->digest);
}

static bool move_draft(const struct process_converter *converter, const stream_array *streams,
                       const char *target)
{
    const char *draft = converter->draft;
    char name[32];
    bool is_moved = true;

    for (size_t i = 0; is_moved && i < streams->count; i++) {
        snprintf(name, sizeof name, "%" PRIu32 ".evt", streams->items[i]);
        is_moved = checked_move(draft, target, name);
    }
    return is_moved &&
           (!converter->conversion.is_summed || checked_move(draft, target, SPOOL_TOTALS)) &&
           checked_move(draft, target, SPOOL_DIGEST);
}

/* Whoever deletes a process's streams has first written its digest or deleted its header. If
 * neither has happened by now, all the streams were there while they were read. */
static bool is_untouched(const char *source)
{
    return (!digest_exists(source) && checked_exists(source, SPOOL_HEADER) &&
            !failure_is_noted()) ||
           failure_note("%s changed while it was read", source);
}

/* A live process shortens and rewrites the files of a long stream, which may look like damage. */
static bool was_overtaken(const struct process_converter *converter)
{
    bool has_damage = converter->conversion.header.stop == SPOOL_STOP_DAMAGED;

    EACH (plan, converter->streams)
        if (has_damage && tail_exists(&converter->files, plan->stream))
            return true;
    return false;
}

static bool make_draft(const char *draft)
{
    return mkdir(draft, 0777) == 0 ||
           (errno == EEXIST && remove_tree(draft) && mkdir(draft, 0777) == 0) ||
           failure_note_errno("write", draft);
}

static void take_header(struct process_converter *converter, const struct spool_header *found)
{
    struct spool_process *header = &converter->conversion.header;

    *header = found->file.header;
    /* Without the buffers, the calls that were open at the end are not known. */
    if (found->is_stranded && found->saved_slots == 0)
        return;
    converter->pulse = found->file.pulse;
    /* An abort has come after the last copy, at which the events end. */
    if (found->is_stranded && header->state == SPOOL_DIED && converter->pulse.alive.ticks != 0) {
        header->state = SPOOL_RUNNING;
        header->last = converter->pulse.alive;
    }
}

static bool try_to_convert(const char *source, const char *target, const char *draft, bool is_alive,
                           bool *must_retry)
{
    struct process_converter converter = {.draft = draft};
    struct spool_header found;
    bool is_in_place = strcmp(source, target) == 0;

    if (spool_header_read(source, &found) != HEADER_GOOD)
        return failure_note("%s/" SPOOL_HEADER " cannot be read", source);
    if (is_in_place && found.is_private)
        return failure_note("only the owner can read the buffers of %s", source);
    take_header(&converter, &found);
    spool_files_open(&converter.files, source, &found, is_alive);

    stream_array streams = spool_files_streams(&converter.files);
    bool is_done = make_draft(draft) &&
                   write_draft(&converter, &streams, is_alive, found.is_stranded) &&
                   is_untouched(source) &&
                   !(must_retry != NULL && (*must_retry = was_overtaken(&converter))) &&
                   move_draft(&converter, &streams, target);

    if (is_done && is_in_place)
        spool_files_delete(&converter.files);
    if (rmdir(draft) != 0)
        remove_tree(draft);
    spool_files_close(&converter.files);
    records_free(&converter.conversion.digest);
    summing_free(&converter);
    free(streams.items);
    return is_done;
}

bool convert_process(const char *source, const char *target, const char *draft, bool is_alive)
{
    for (int tries = 1;; tries++) {
        bool must_retry = false;
        bool is_done = try_to_convert(source, target, draft, is_alive,
                                      is_alive && tries < MAX_TRIES ? &must_retry : NULL);

        if (!must_retry)
            return is_done;
    }
}
