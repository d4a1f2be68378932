#include "libtrace/record/definitions.h"

#include "common/format/core.h"
#include "common/format/layout.h"
#include "libtrace/record/messages.h"
#include "libtrace/record/process.h"
#include "libtrace/record/recorder.h"
#include "libtrace/record/storage.h"
#include "libtrace/record/stream.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define MAX_PROPERTY 4096
#define MAX_DISTINCT_NOTES 128

struct lasting {
    struct lasting *next;
    uint32_t size;
    uint16_t kind;
    char payload[];
};

static struct stream stream;
static struct lasting *first_lasting, **next_lasting = &first_lasting;

void define(uint16_t kind, const void *head, size_t head_size, const void *tail, size_t tail_size)
{
    uint64_t word = (uint64_t)(head_size + tail_size) << 32 | kind;

    if (stream.header == NULL || recorder.phase == PHASE_OFF)
        return;
    /* After a cut definition nothing more could be read. */
    if (!stream_append(&stream, &word, sizeof word, NULL, 0) ||
        !stream_append(&stream, head, head_size, tail, tail_size))
        stream_forget(&stream);
}

void define_lasting(uint16_t kind, const void *head, size_t head_size, const void *tail,
                    size_t tail_size)
{
    struct lasting *lasting = tprof_alloc(sizeof *lasting + head_size + tail_size);

    if (lasting != NULL) {
        lasting->kind = kind;
        lasting->size = (uint32_t)(head_size + tail_size);
        memcpy(lasting->payload, head, head_size);
        if (tail_size > 0)
            memcpy(lasting->payload + head_size, tail, tail_size);
        STORE(*next_lasting, lasting);
        next_lasting = &lasting->next;
    }
    define(kind, head, head_size, tail, tail_size);
}

bool definitions_open(void)
{
    if (!stream_open(&stream, SPOOL_DEFINITIONS_STREAM, SPOOL_DEFINITIONS, 0))
        return false;
    for (const struct lasting *lasting = first_lasting; lasting != NULL; lasting = lasting->next)
        define(lasting->kind, lasting->payload, lasting->size, NULL, 0);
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
    if (stream.header != NULL && stream.header->written > stream.header->spooled)
        stream_flush(&stream);
}

void tprof_define(uint16_t kind, const void *head, size_t head_size, const void *tail,
                  size_t tail_size)
{
    recorder_lock();
    process_attach();
    define(kind, head, head_size, tail, tail_size);
    recorder_unlock();
}

uint32_t tprof_new_id(enum tprof_id_space space)
{
    recorder_lock();
    process_start();

    uint32_t id = recorder.header->ids[space]++;

    if (id >= SPOOL_MAX_ID)
        storage_stop(SPOOL_STOP_ERROR, -EMFILE);
    recorder_unlock();
    return id;
}

/* Needs the lock. A property alone is no reason to give a helper process its files. */
static const char *add_property(const char *name, const char *format, va_list arguments)
{
    static char value[MAX_PROPERTY];

    name += strlen(NAME_PREFIX);
    process_start();
    vsnprintf(value, sizeof value, format, arguments);
    (recorder.phase == PHASE_DETACHED ? define_lasting : define)(
        SPOOL_PROPERTY, name, strlen(name) + 1, value, strlen(value) + 1);
    return value;
}

void tprof_property(const char *name, const char *format, ...)
{
    va_list arguments;

    recorder_lock();
    va_start(arguments, format);
    add_property(name, format, arguments);
    va_end(arguments);
    recorder_unlock();
}

static void add_note(bool is_warning, const char *format, va_list arguments)
{
    static const char *seen[MAX_DISTINCT_NOTES];
    size_t i = 0;

    /* Adapters repeat a note on every call that it applies to, so look before locking. */
    while (i < MAX_DISTINCT_NOTES && LOAD(seen[i]) != NULL)
        if (seen[i++] == format)
            return;
    recorder_lock();
    while (i < MAX_DISTINCT_NOTES && seen[i] != NULL && seen[i] != format)
        i++;
    if (i < MAX_DISTINCT_NOTES && seen[i] == NULL) {
        const char *text = add_property(PROPERTY_NOTE, format, arguments);

        STORE(seen[i], format);
        if (is_warning && recorder.phase != PHASE_OFF)
            message("%s", text);
    }
    recorder_unlock();
}

void tprof_note(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    add_note(false, format, arguments);
    va_end(arguments);
}

void tprof_warn(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    add_note(true, format, arguments);
    va_end(arguments);
}
