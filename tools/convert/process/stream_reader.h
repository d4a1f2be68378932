/* Reads the words of one stream: first those in its .spool file, then those in its buffer. If the
 * process is still writing, the reader sees the stream as it was when it was opened. */
#ifndef TPROF_CONVERT_PROCESS_STREAM_READER_H
#define TPROF_CONVERT_PROCESS_STREAM_READER_H
#include "common/format/process.h"

#include <stdbool.h>
#include <stddef.h>

struct stream_reader {
    struct spool_stream header;
    const uint64_t *next, *end; /* the words that are ready; the caller advances `next` */
    bool is_cut;                /* the stream ended before its header said it would */

    /* The rest is private. */
    const char *folder;
    uint64_t *window;    /* the memory that `next` and `end` point into */
    int spool;           /* the .spool file */
    uint64_t spool_read; /* how many of its words have been unpacked */
    uint8_t *packed;     /* bytes that have been read from it, and not yet unpacked */
    size_t packed_start, packed_end;
    uint64_t *tail; /* a copy of the words in the buffer */
    size_t tail_words;
};

/* `header` is that of the process in `folder`. Returns false, with nothing to close, if neither of
 * the stream's files has a header. */
bool stream_reader_open(struct stream_reader *reader, const char *folder,
                        const struct spool_process *header, uint32_t stream);

/* Makes at least `words` words ready, which is at most the length of a record. Returns false if the
 * stream has fewer left, or once a failure is noted (failure.h). */
bool stream_reader_refill(struct stream_reader *reader, size_t words);

void stream_reader_close(struct stream_reader *reader);

#endif
