/* Encoding events into a location's buffer, as common/format/core.h describes. The caller holds the
 * guard. */
#ifndef TPROF_RECORD_EMIT_H
#define TPROF_RECORD_EMIT_H
#include "common/format/core.h"
#include "libtrace/record/thread.h"

/* The slow path of emit. It flushes the buffer if `words` more do not fit, and writes a SPOOL_TIME
 * record if `time` is too far from the previous event's. A time before the previous event's is
 * raised to that. Returns false, and counts the event as lost, if recording has stopped. */
bool emit_prepare(struct tprof_thread *thread, uint64_t *time, size_t words);

/* Pads the last word with zeros. This must not become a call of memcpy, in which a sanitizer would
 * see a race when the buffer passes to another thread. */
ALWAYS_INLINE void copy_payload(volatile uint64_t *into, const unsigned char *payload, size_t size)
{
    uint64_t word;

    for (; size >= sizeof word; size -= sizeof word, payload += sizeof word) {
        __builtin_memcpy(&word, payload, sizeof word);
        *into++ = word;
    }
    if (size > 0) {
        *into = 0;
        while (size-- > 0)
            ((volatile unsigned char *)into)[size] = payload[size];
    }
}

/* Writes one event. `code` is the lower half of its first word. */
ALWAYS_INLINE void emit(struct tprof_thread *thread, uint64_t time, uint32_t code,
                        const void *payload, size_t size)
{
    struct stream *stream = &thread->stream;
    size_t words = 1 + SPOOL_WORDS(size);
    uint64_t at = stream->header->written;

    if (UNLIKELY((time - stream->header->time) >> 32 != 0 || at + words > stream->limit)) {
        uint64_t fitted = time;

        if (!emit_prepare(thread, &fitted, words))
            return;
        time = fitted;
        at = stream->header->written;
    }

    uint64_t *word = stream_word(stream, at);

    copy_payload(word + 1, payload, size);
    *word = (time - stream->header->time) << 32 | code;
    stream->header->time = time;
    stream_commit(stream, at + words);
}

void emit_record(struct tprof_thread *thread, uint64_t time, uint16_t kind, const void *payload,
                 size_t size);

#endif
