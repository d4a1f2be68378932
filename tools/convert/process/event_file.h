/* Converts one stream of a process into an OTF2 event file. */
#ifndef TPROF_CONVERT_PROCESS_EVENT_FILE_H
#define TPROF_CONVERT_PROCESS_EVENT_FILE_H
#include "common/format/watch.h"
#include "tools/convert/process/conversion.h"
#include "tools/convert/process/regions.h"
#include "tools/convert/process/spool_files.h"
#include "tools/convert/process/summing.h"

#include <otf2/otf2.h>

/* No run lasts this many ticks: about two years at 4 GHz. */
#define MAX_RUN_TICKS (UINT64_C(1) << 58)

/* What the streams of one process share. */
struct process_converter {
    struct spool_pulse pulse;
    bool has_final_header; /* the process recorded its own end */
    struct conversion conversion;
    struct spool_files files;
    const char *draft; /* a private folder, which gets the event files */
    OTF2_Archive *archive;
    struct regions regions;
    void *states[TPROF_FAMILIES];
    uint32_t command_words; /* the program's name and its arguments */
    uint64_t end_time;      /* later events are left out */
    ARRAY(struct stream_plan) streams;
    struct schedule *schedule;
    const struct throttled_list *throttled;
    uint64_t step; /* of a summed process: the length of its slices, in positions */
};

/* Writes a stream's N.evt into the private folder, and adds the location's summary to the digest.
 * Returns false if the file could not be written. */
bool event_file_write(struct process_converter *converter, struct stream_plan *plan);

/* Notes that the spool is damaged from `time` on. The earliest such time is kept. */
static inline void note_damage(struct process_converter *converter, uint64_t time)
{
    struct spool_process *header = &converter->conversion.header;

    if (header->stop != SPOOL_STOP_DAMAGED || time < header->stop_time)
        header->stop_time = time;
    header->stop = SPOOL_STOP_DAMAGED;
}

/* Whether the process died or is still running, so that its streams may stop anywhere. */
static inline bool lacks_proper_end(const struct spool_process *header)
{
    return header->state != SPOOL_EXITED && header->state != SPOOL_REPLACED;
}

/* Whether a stream stops where its process died or was read, so that its last calls matter. */
static inline bool is_cut_short(const struct process_converter *converter,
                                const struct spool_stream *stream)
{
    const struct spool_process *header = &converter->conversion.header;

    return lacks_proper_end(header) && header->stop == SPOOL_NOT_STOPPED && stream->end_time == 0;
}

/* When the calls end that a stream leaves open. */
static inline uint64_t end_of_stream(const struct process_converter *converter,
                                     const struct spool_stream *stream)
{
    uint64_t closed = stream->end_time;

    return closed != 0 && closed < converter->end_time ? closed : converter->end_time;
}

#endif
