/* Writing a stream: a sequence of 8-byte words that survives the death of its process.
 *
 * New words go into the buffer, a mapped file of fixed size. A flush packs them, appends them to
 * the spool file, and starts the buffer afresh. Words are numbered from the start of the stream:
 *
 *     0               header->spooled       header->written       limit
 *     | in N.spool    | in N.buffer         | free in N.buffer    |
 *
 * A flush also sums the events. Once they exceed their room, it keeps only some of them
 * (long_stream.h).
 *
 * One thread at a time writes to a stream. No descriptor stays open, so the program may close them
 * all. A function that returns false has stopped recording, or has found it stopped. */
#ifndef TPROF_RECORD_STREAM_H
#define TPROF_RECORD_STREAM_H
#include "common/format/process.h"

#include <stdbool.h>
#include <stddef.h>

struct stream {
    struct spool_stream *header; /* the start of the mapped buffer; NULL unless it is open */
    uintptr_t origin;            /* where word 0 would be if the buffer reached that far back */
    uint64_t limit;              /* the first word for which the buffer has no room */
    uint32_t number;             /* the N in the files' names */
    bool is_flushing;
    uint64_t spool_size;             /* the bytes in the spool file after its header */
    uint8_t *scratch;                /* the memory that a flush works in, allocated by the first */
    struct long_stream *long_stream; /* its sums, from the first flush on */
};

bool stream_open(struct stream *stream, uint32_t number, enum spool_stream_kind kind,
                 uint64_t begin_time);

/* Moves the buffered words to the spool file. Signals are blocked meanwhile. */
bool stream_flush(struct stream *stream);

/* Appends `head` and `tail`, of any size, and then zeros up to a whole word. Flushes as needed. */
bool stream_append(struct stream *stream, const void *head, size_t head_size, const void *tail,
                   size_t tail_size);

/* Moves the last words to the spool file and gives up the buffer. Needs the lock. */
void stream_close(struct stream *stream, uint64_t end_time);

/* Frees the disk blocks of the buffer's unused part, for a stream that is about to end. */
void stream_trim(const struct stream *stream);

/* Frees the stream's memory and leaves its files as they are. */
void stream_forget(struct stream *stream);

/* The address of a word that lies in the buffer. */
static inline uint64_t *stream_word(const struct stream *stream, uint64_t index)
{
    return (uint64_t *)(stream->origin + index * sizeof(uint64_t));
}

static inline uint64_t stream_buffered_words(const struct stream *stream)
{
    return stream->header->written - stream->header->spooled;
}

/* Makes the words before `end` part of the stream. This is one store, so a death leaves either all
 * of an event or none of it. */
static inline void stream_commit(struct stream *stream, uint64_t end)
{
    __atomic_store_n(&stream->header->written, end, __ATOMIC_RELEASE);
}

#endif
