/* Converts one stream of a process into an OTF2 event file. Only conversion.c uses this. */
#ifndef TPROF_CONVERT_PROCESS_EVENT_FILE_H
#define TPROF_CONVERT_PROCESS_EVENT_FILE_H
#include "common/format/watch.h"
#include "tools/convert/process/conversion.h"
#include "tools/convert/process/regions.h"

#include <otf2/otf2.h>

/* No run lasts this many ticks: about two years at 4 GHz. */
#define MAX_RUN_TICKS (UINT64_C(1) << 58)

/* What the streams of one process share. */
struct process_converter {
    struct spool_pulse pulse;
    bool has_final_header; /* the process recorded its own end */
    struct conversion conversion;
    const char *source; /* the process's folder */
    const char *draft;  /* the folder of a private archive, which gets the event files */
    OTF2_Archive *archive;
    struct regions regions;
    void *states[TPROF_FAMILIES];
    uint32_t command_words; /* the program's name and its arguments */
    uint64_t end_time;      /* later events are left out */
};

/* Writes `stream`.evt into the private archive, and adds the location's summary to the digest.
 * Returns false if the file could not be written. */
bool event_file_write(struct process_converter *converter, uint32_t stream);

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

#endif
