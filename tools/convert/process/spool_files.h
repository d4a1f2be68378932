/* The files of one process's streams, which may be damaged or still being written.
 *
 * The process has a stream of events for each thread or device queue. A stream has two files:
 * N.buffer holds its latest events, and N.spool those that were written out before. The buffers may
 * lie in a local folder on the process's own host. If that is out of reach, the watcher's copies
 * (common/format/watch.h) stand in for them.
 *
 * The folders are listed once, so that no file is asked for in vain. A file that cannot be read
 * counts as missing here, and the failure is noted (failure.h). */
#ifndef TPROF_CONVERT_PROCESS_SPOOL_FILES_H
#define TPROF_CONVERT_PROCESS_SPOOL_FILES_H
#include "common/base/alloc.h"
#include "common/base/intern.h"
#include "tools/convert/process/spool_header.h"

#include <sys/types.h>

typedef ARRAY(uint32_t) stream_array;

/* All but `folder` is private. */
struct spool_files {
    const char *folder; /* the process's folder in the spool */
    const struct spool_header *header;
    bool is_alive;
    struct intern names; /* in both folders */
    int saved;           /* the file with the watcher's copies, or -1 */
    stream_array slots;  /* the stream that each of those is of */
};

/* `folder` and `header` must last until the files are closed. */
void spool_files_open(struct spool_files *files, const char *folder,
                      const struct spool_header *header, bool is_alive);
void spool_files_close(struct spool_files *files);

/* Returns the numbers of the event streams, in rising order: 0 and all others that have a file.
 * The caller frees the items. */
stream_array spool_files_streams(struct spool_files *files);
/* The same for the streams of definitions. The last is SPOOL_DEFINITIONS_STREAM. */
stream_array spool_files_definitions(struct spool_files *files);

/* False if the stream is known to have no file with that suffix. */
bool spool_files_may_have(const struct spool_files *files, uint32_t stream, const char *suffix);

/* A stream's buffer, which begins at `offset` in the file `fd`. That is -1 if it has none. */
struct buffer_file {
    int fd;
    off_t offset;
    bool is_copy; /* the process may have flushed the buffer since */
};

/* Each opens one of a stream's two files for reading. */
struct buffer_file spool_files_open_buffer(const struct spool_files *files, uint32_t stream);
int spool_files_open_spool(const struct spool_files *files, uint32_t stream);

/* Deletes the files of all streams, and the local folder. */
void spool_files_delete(const struct spool_files *files);

#endif
