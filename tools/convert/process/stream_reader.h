/* Reading a process's spool, which may be damaged, or still being written. */
#ifndef TPROF_CONVERT_PROCESS_STREAM_READER_H
#define TPROF_CONVERT_PROCESS_STREAM_READER_H
#include "common/base/alloc.h"
#include "common/format/process.h"

#include <stdbool.h>

enum header_status {
    HEADER_GOOD,
    HEADER_ABSENT, /* the process has not got that far */
    HEADER_DAMAGED,
    HEADER_NEWER, /* a later release wrote it */
};

/* Reads the header of the process in `folder`. `local_folder` is left empty unless the buffers
 * there can be reached; if they can't, `*is_stranded` says so. */
enum header_status spool_files_header(const char *folder, struct spool_process *header,
                                      bool *is_stranded);

/* The numbers of the event streams that have files, rising. Free the items. */
typedef ARRAY(uint32_t) stream_array;
stream_array spool_files_streams(const char *folder, const struct spool_process *header);

/* One stream, as it was at one moment. */
struct stream_reader {
    struct spool_stream header;
    const uint64_t *next, *end; /* the words in hand */
    bool is_cut;                /* it ended before its header said it would */

    int spool;
    uint64_t spool_read; /* in words */
    uint8_t *packed;
    size_t packed_start, packed_end;
    uint64_t *window, *tail;
    size_t tail_words;
};

/* False, with nothing to close, if neither file has a header. */
bool stream_reader_open(struct stream_reader *reader, const char *folder,
                        const struct spool_process *header, uint32_t stream);
/* Brings at least `words` words in hand, at most a record's. False at the end. */
bool stream_reader_refill(struct stream_reader *reader, size_t words);
void stream_reader_close(struct stream_reader *reader);

/* Deletes the streams' files, once they are converted. */
void spool_files_delete(const char *folder, const struct spool_process *header);

#endif
