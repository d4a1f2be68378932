#include "libtrace/record/emit.h"

#include "libtrace/record/flush.h"

/* The length of a SPOOL_TIME record. */
#define TIME_WORDS 2

bool emit_prepare(struct tprof_thread *thread, uint64_t *time, size_t words)
{
    struct stream *stream = &thread->stream;

    if (stream->header->written + TIME_WORDS + words > stream->limit && !flush_location(thread)) {
        stream->header->lost += LOAD(recorder.phase) == PHASE_STOPPED;
        return false;
    }
    if (*time < stream->header->time)
        *time = stream->header->time;
    if ((*time - stream->header->time) >> 32 != 0 || stream->header->time == 0) {
        uint64_t *word = stream_word(stream, stream->header->written);

        word[0] = SPOOL_RECORD_CODE(SPOOL_TIME, 1);
        word[1] = *time;
        stream->header->time = *time;
        stream_commit(stream, stream->header->written + TIME_WORDS);
    }
    return true;
}

void emit_record(struct tprof_thread *thread, uint64_t time, uint16_t kind, const void *payload,
                 size_t size)
{
    emit(thread, time, SPOOL_RECORD_CODE(kind, SPOOL_WORDS(size)), payload, size);
}
