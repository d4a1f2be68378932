/* A sequence of words that survives its process: a mapped buffer in front of a spool file.
 * One thread at a time writes to it. No descriptor stays open, so the program may close them all.
 */
#ifndef TPROF_RECORD_STREAM_H
#define TPROF_RECORD_STREAM_H
#include "common/format/process.h"

#include <stdbool.h>
#include <stddef.h>

struct stream {
    struct spool_stream *header; /* NULL unless it is open */
    uintptr_t origin;            /* where word 0 would be if the buffer reached that far back */
    uint64_t limit;              /* the first word for which the buffer has no room */
    uint32_t number;
    uint64_t spool_size; /* in bytes, after the header */
    uint8_t *packed;     /* room for a packed buffer, made by the first flush */
};

/* Those that return false have stopped the recording. */
bool stream_open(struct stream *stream, uint32_t number, enum spool_stream_kind kind,
                 uint64_t begin_time);
/* Appends the buffer to the spool. */
bool stream_flush(struct stream *stream);
/* Appends any number of bytes, and zeros up to a whole word. */
bool stream_append(struct stream *stream, const void *head, size_t head_size, const void *tail,
                   size_t tail_size);
void stream_close(struct stream *stream, uint64_t end_time);
/* Frees the disk blocks of the buffer's unused part, for a stream that is about to end. */
void stream_trim(const struct stream *stream);
/* Lets go of it without touching its files, in the child of a fork. */
void stream_forget(struct stream *stream);

static inline uint64_t *stream_word(const struct stream *stream, uint64_t index)
{
    return (uint64_t *)(stream->origin + index * sizeof(uint64_t));
}

/* Makes the words before `end` part of the stream, in one store. */
static inline void stream_commit(struct stream *stream, uint64_t end)
{
    __atomic_store_n(&stream->header->written, end, __ATOMIC_RELEASE);
}

#endif
