/* The files in one process's folder of the spool, which may be damaged or still being written.
 *
 * The process has a header, and a stream of events for each thread or device queue. A stream has
 * two files: N.buffer holds its latest events, and N.spool those that were written out before. The
 * buffers may lie in a local folder, on a disk of the process's own host.
 *
 * A file that cannot be read counts as missing here, and the failure is noted (failure.h). */
#ifndef TPROF_CONVERT_PROCESS_SPOOL_FILES_H
#define TPROF_CONVERT_PROCESS_SPOOL_FILES_H
#include "common/base/alloc.h"
#include "common/format/watch.h"

#include <stdbool.h>

enum header_status {
    HEADER_GOOD,
    HEADER_ABSENT, /* the process has not written it yet */
    HEADER_DAMAGED,
    HEADER_NEWER, /* a later release wrote it */
};

/* Reads the header of the process in `folder`. If its buffers are in a local folder that we cannot
 * reach, `header->local_folder` is left empty, and `*is_stranded` is set unless the watcher has
 * saved them. */
enum header_status spool_files_header(const char *folder, struct spool_process *header,
                                      bool *is_stranded);
/* The same, with the watcher's pulse. */
enum header_status spool_files_read(const char *folder, struct spool_process_file *file,
                                    bool *is_stranded);

/* Whether the buffers are out of reach only because they are another user's. */
bool spool_files_are_private(const char *folder);

/* Returns the numbers of the event streams, in rising order: 0 and all others that have a file.
 * The caller frees the items. */
typedef ARRAY(uint32_t) stream_array;
stream_array spool_files_streams(const char *folder, const struct spool_process *header);
/* The same for the streams of definitions. The last is SPOOL_DEFINITIONS_STREAM. */
stream_array spool_files_definitions(const char *folder, const struct spool_process *header);

/* Each opens one of a stream's two files for reading, or returns -1. */
int spool_files_open_buffer(const char *folder, const struct spool_process *header,
                            uint32_t stream);
int spool_files_open_spool(const char *folder, uint32_t stream);

/* Deletes the files of all streams, and the local folder. */
void spool_files_delete(const char *folder, const struct spool_process *header);

#endif
