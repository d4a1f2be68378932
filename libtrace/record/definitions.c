#include "libtrace/record/definitions.h"

#include "common/format/core.h"
#include "common/format/layout.h"
#include "libtrace/record/lock.h"
#include "libtrace/record/process.h"
#include "libtrace/record/process_files.h"
#include "libtrace/record/stop.h"
#include "libtrace/record/stream.h"

#include <errno.h>
#include <string.h>

struct remembered_definition {
    struct remembered_definition *next;
    uint32_t size;
    uint16_t kind;
    char payload[];
};

static struct stream stream;
static struct remembered_definition *first_remembered, **end_of_remembered = &first_remembered;

void define_in(struct stream *into, uint16_t kind, const void *head, size_t head_size,
               const void *tail, size_t tail_size)
{
    uint64_t word = (uint64_t)(head_size + tail_size) << 32 | kind;

    if (into->header == NULL || recorder.phase == PHASE_OFF)
        return;
    /* Nothing after an incomplete definition could be read, so the stream ends with a failure. */
    if (!stream_append(into, &word, sizeof word, NULL, 0) ||
        !stream_append(into, head, head_size, tail, tail_size))
        stream_forget(into);
}

void define(uint16_t kind, const void *head, size_t head_size, const void *tail, size_t tail_size)
{
    define_in(&stream, kind, head, head_size, tail, tail_size);
}

void define_and_remember(uint16_t kind, const void *head, size_t head_size, const void *tail,
                         size_t tail_size)
{
    struct remembered_definition *copy = tprof_alloc(sizeof *copy + head_size + tail_size);

    if (copy != NULL) {
        copy->kind = kind;
        copy->size = (uint32_t)(head_size + tail_size);
        memcpy(copy->payload, head, head_size);
        if (tail_size > 0)
            memcpy(copy->payload + head_size, tail, tail_size);
        STORE(*end_of_remembered, copy);
        end_of_remembered = &copy->next;
    }
    define(kind, head, head_size, tail, tail_size);
}

bool definitions_open(void)
{
    if (!stream_open(&stream, SPOOL_DEFINITIONS_STREAM, SPOOL_DEFINITIONS, 0))
        return false;
    for (const struct remembered_definition *copy = first_remembered; copy != NULL;
         copy = copy->next)
        define(copy->kind, copy->payload, copy->size, NULL, 0);
    return true;
}

void definitions_forget(void)
{
    stream_forget(&stream);
}

void definitions_trim(void)
{
    stream_trim(&stream);
}

void definitions_flush(void)
{
    if (stream.header != NULL && stream_buffered_words(&stream) > 0)
        stream_flush(&stream);
}

void tprof_define(uint16_t kind, const void *head, size_t head_size, const void *tail,
                  size_t tail_size)
{
    recorder_lock();
    process_open_files();
    define(kind, head, head_size, tail, tail_size);
    recorder_unlock();
}

uint32_t tprof_new_id(enum tprof_id_space space)
{
    recorder_lock();
    process_start();

    uint32_t id = recorder.header->ids[space]++;

    if (id >= SPOOL_MAX_ID)
        stop_recording(-EMFILE);
    recorder_unlock();
    return id;
}
