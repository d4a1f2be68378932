#include "tools/convert/process/event_file.h"

#include "tools/convert/digest.h"
#include "tools/convert/failure.h"
#include "tools/convert/families/family.h"
#include "tools/convert/otf2_output.h"
#include "tools/convert/process/stretches.h"

#include <stdlib.h>

#define MAX_ARGUMENTS 256

/* The main thread begins with the program's command. The merge maps the process's strings 0, 1, 2…
 * to the words of that command. */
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

/* Notes where a thread was when its stream stopped. One that was polling is between two MPI calls,
 * so the polled call counts as its last. */
static void note_last_calls(const struct timeline *timeline, struct spool_location *location)
{
    const struct regions *regions = timeline->regions;
    uint32_t last_fold = timeline->last_fold;

    location->last_function = timeline_innermost(timeline, TPROF_PARADIGM_COMPILER);
    location->last_mpi_call = timeline_innermost(timeline, TPROF_PARADIGM_MPI);
    if (location->last_mpi_call == 0 && last_fold < regions->all.count &&
        regions->all.items[last_fold].paradigm == TPROF_PARADIGM_MPI)
        location->last_mpi_call = last_fold;
}

/* A later event shows that the call was left without returning, as by longjmp. */
static void enter_pending_call(struct timeline *timeline, const struct spool_stream *header,
                               uint64_t end)
{
    if (header->pending_since >= timeline->time && header->pending_since < end) {
        timeline->time = header->pending_since;
        timeline_enter(timeline, header->pending_region);
    }
}

static void end_timeline(struct process_converter *converter, struct timeline *timeline,
                         struct spool_location *location)
{
    const struct spool_process *header = &converter->conversion.header;
    uint64_t end = end_of_stream(converter, &location->header);

    timeline_close_throttled(timeline, end);
    if (is_cut_short(converter, &location->header)) {
        note_last_calls(timeline, location);
        enter_pending_call(timeline, &location->header, end);
    }
    for (int i = 0; i < TPROF_FAMILIES; i++)
        if (families[i] != NULL && families[i]->convert_thread_end != NULL)
            families[i]->convert_thread_end(converter->states[i], timeline);
    if (timeline->time < end)
        timeline->time = end;
    timeline_close_to(timeline, 0);
    if (location->stream == 0) {
        /* The main thread may have left before the others, by pthread_exit. */
        if (timeline->time < converter->end_time)
            timeline->time = converter->end_time;
        OTF2_EvtWriter_ProgramEnd(timeline->writer, NULL, timeline->time,
                                  header->state == SPOOL_EXITED ? header->exit_status
                                                                : OTF2_UNDEFINED_INT64);
    }
    location->last_time = timeline->time;
}

/* `reader` is NULL for a stream without a header. That is no damage if the process died or stopped
 * recording, which can happen between making the stream's file and writing its header. */
static void write_all_events(struct process_converter *converter, struct timeline *timeline,
                             struct stream_plan *plan, struct stream_reader *reader)
{
    const struct spool_process *header = &converter->conversion.header;

    if (reader != NULL
            ? events_convert_stream(converter, timeline, reader, SIZE_MAX) == SUMS_DAMAGED
            : converter->has_final_header && !lacks_proper_end(header) &&
                  header->stop == SPOOL_NOT_STOPPED)
        note_damage(converter, timeline->time);
    *ARRAY_ADD(plan->stretches) = (struct totals_stretch){0, UINT64_MAX};
}

static void write_timeline(struct process_converter *converter, struct timeline *timeline,
                           struct stream_plan *plan, struct spool_location *location)
{
    const struct spool_process *header = &converter->conversion.header;
    struct stream_reader reader;
    bool is_open = stream_reader_open(&reader, &converter->files, location->stream);

    location->header = is_open ? reader.header : plan->header;
    if (location->stream == 0 || location->header.kind == SPOOL_DEFINITIONS)
        location->header.kind = SPOOL_THREAD;
    /* A thread's processor time is read only when the thread or its process ends. */
    if (location->header.end_time == 0 && !converter->has_final_header)
        location->header.cpu_ns = 0;
    timeline->time = location->first_time = header->first.ticks;
    timeline_begin(timeline, &converter->regions, location->header.counters);
    if (location->stream == 0)
        begin_program(converter, timeline);
    if (converter->conversion.is_summed && !plan->is_whole)
        stretches_write(converter, timeline, plan, is_open ? &reader : NULL);
    else
        write_all_events(converter, timeline, plan, is_open ? &reader : NULL);
    if (is_open)
        stream_reader_close(&reader);
    end_timeline(converter, timeline, location);
}

bool event_file_write(struct process_converter *converter, struct stream_plan *plan)
{
    uint32_t stream = plan->stream;
    struct spool_location location = {.stream = stream};
    struct timeline timeline = {
        .writer = OTF2_Archive_GetEvtWriter(converter->archive, stream),
        .thread = stream,
    };

    if (timeline.writer == NULL)
        return failure_note("cannot start an event file in %s", converter->draft);
    timeline.attributes = OTF2_AttributeList_New();
    write_timeline(converter, &timeline, plan, &location);
    OTF2_EvtWriter_GetNumberOfEvents(timeline.writer, &location.events);
    /* Trying again would not help with a record that libotf2 refuses. */
    if (otf2_output_take_refusal())
        note_damage(converter, location.first_time);
    OTF2_AttributeList_Delete(timeline.attributes);
    free(timeline.scopes.items);
    records_add(&converter->conversion.digest, SPOOL_LOCATION, &location, sizeof location, NULL, 0);
    return otf2_output_close_events(converter->archive, timeline.writer, stream);
}
