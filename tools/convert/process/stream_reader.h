/* Reads the words of one stream: first those in its .spool file, then those in its buffer. If the
 * process is still writing, the reader sees the stream as it was when it was opened. */
#ifndef TPROF_CONVERT_PROCESS_STREAM_READER_H
#define TPROF_CONVERT_PROCESS_STREAM_READER_H
#include "common/format/process.h"
#include "common/sums/sums.h"
#include "tools/convert/process/spool_files.h"

#include <stdbool.h>
#include <stddef.h>

struct stream_reader {
    struct spool_stream header;
    struct words words;    /* those that are ready; the caller moves past the ones that it uses */
    struct words buffered; /* what is left to read of the copy of the buffer */
    bool is_cut;           /* the stream ended before its header said it would */

    /* The rest is private. */
    const char *folder;
    uint64_t *window;    /* the memory that `words` points into */
    int spool;           /* the .spool file */
    uint64_t spool_read; /* how many of its words have been unpacked */
    uint8_t *packed;     /* bytes that have been read from it, and not yet unpacked */
    size_t packed_start, packed_end;
    uint64_t *copy; /* of the buffer */
};

/* Returns false, with nothing to close, if neither of the stream's files has a header. */
bool stream_reader_open(struct stream_reader *reader, const struct spool_files *files,
                        uint32_t stream);

/* Adds words to those that are ready, which must be fewer than the longest record has. Returns
 * false if the stream has no more, or once a failure is noted (failure.h). */
bool stream_reader_refill(struct stream_reader *reader);

void stream_reader_close(struct stream_reader *reader);

#endif
