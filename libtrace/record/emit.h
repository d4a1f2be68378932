/* Writing events to a location's stream, in the encoding of spool/core.h. Needs the guard. */
#ifndef TPROF_RECORD_EMIT_H
#define TPROF_RECORD_EMIT_H
#include "common/format/core.h"
#include "libtrace/record/thread.h"

#include <string.h>

/* Makes room for `words` and makes `time` fit a delta. Returns false, and counts the event as
 * lost, if it can't. A time that has gone back is moved up. */
bool emit_prepare(struct tprof_thread *thread, uint64_t *time, size_t words);

static inline __attribute__((always_inline)) void
emit(struct tprof_thread *thread, uint64_t time, uint32_t code, const void *payload, size_t size)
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

    if (size > 0) {
        word[words - 1] = 0;
        memcpy(word + 1, payload, size);
    }
    *word = (time - stream->header->time) << 32 | code;
    stream->header->time = time;
    stream_commit(stream, at + words);
}

void emit_record(struct tprof_thread *thread, uint64_t time, uint16_t kind, const void *payload,
                 size_t size);

#endif
