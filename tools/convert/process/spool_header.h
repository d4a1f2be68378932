/* The header of one process in the spool, which may be damaged or still being written. A process
 * with node-local buffers has it in its local folder, and a copy in the spool.
 *
 * A file that cannot be read counts as missing here, and the failure is noted (failure.h). */
#ifndef TPROF_CONVERT_PROCESS_SPOOL_HEADER_H
#define TPROF_CONVERT_PROCESS_SPOOL_HEADER_H
#include "common/format/watch.h"

#include <stdbool.h>

enum header_status {
    HEADER_GOOD,
    HEADER_ABSENT, /* the process has not written it yet */
    HEADER_DAMAGED,
    HEADER_NEWER, /* a later release wrote it */
};

struct spool_header {
    /* Its `local_folder` is empty if we cannot reach that. */
    struct spool_process_file file;
    /* The watcher's copies of the buffers, if they stand in for that folder. */
    uint32_t saved_slots, saved_slot_size;
    bool is_stranded; /* the last events are in buffers that we cannot reach */
    bool is_private;  /* that is only because they are another user's */
};

enum header_status spool_header_read(const char *folder, struct spool_header *found);

#endif
