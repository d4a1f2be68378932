#include "libtrace/record/stream.h"

#include "common/base/sys.h"
#include "common/format/core.h"
#include "common/format/pack.h"
#include "libtrace/record/recorder.h"
#include "libtrace/record/storage.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#define NAME_SIZE 24

static const char *file_name(char *name, const struct stream *stream, const char *suffix)
{
    snprintf(name, NAME_SIZE, "%" PRIu32 ".%s", stream->number, suffix);
    return name;
}

static void rewind_buffer(struct stream *stream)
{
    uint64_t first = stream->header->spooled;

    stream->origin = (uintptr_t)(stream->header + 1) - first * sizeof(uint64_t);
    stream->limit = first + (storage_buffer_size() - sizeof *stream->header) / sizeof(uint64_t);
}

/* Events would be of no use without their definitions, so those are never refused room. */
static bool is_counted(const struct stream *stream)
{
    return stream->header->kind != SPOOL_DEFINITIONS;
}

bool stream_open(struct stream *stream, uint32_t number, enum spool_stream_kind kind,
                 uint64_t begin_time)
{
    char name[NAME_SIZE];
    struct spool_stream *mapping = NULL;

    *stream = (struct stream){.number = number};
    if (kind != SPOOL_DEFINITIONS && !storage_take(storage_buffer_size()))
        return false;

    int error = storage_map_buffer(file_name(name, stream, "buffer"), &mapping);

    if (error != 0) {
        storage_stop(SPOOL_STOP_ERROR, error);
        return false;
    }
    stream->header = mapping;
    stream->header->version = SPOOL_VERSION;
    stream->header->kind = kind;
    stream->header->begin_time = begin_time;
    STORE(stream->header->magic, SPOOL_MAGIC);
    rewind_buffer(stream);
    return true;
}

static size_t packed_room(void)
{
    return PACK_BOUND(storage_buffer_size() / sizeof(uint64_t));
}

/* The words go first and the count after them, so that a death at any point loses nothing. */
static bool write_spool(struct stream *stream, bool needs_more_room)
{
    struct spool_stream header = *stream->header;
    size_t words = header.written - header.spooled, size = 0;
    char name[NAME_SIZE];

    if (stream->packed == NULL)
        stream->packed = pages_new(packed_room());

    int fd = stream->packed == NULL
                 ? -ENOMEM
                 : storage_open_file(file_name(name, stream, "spool"), header.written);
    int error = fd < 0 ? fd : 0;
    bool has_room = error == 0 && (!needs_more_room || storage_take(words * sizeof(uint64_t)));

    header.spooled = header.written;
    if (has_room) {
        size = pack((const uint64_t *)(stream->header + 1), words, stream->packed);
        error = sys_write_at(fd, stream->packed, size, sizeof header + stream->spool_size);
    }
    if (has_room && error == 0)
        error = sys_write_at(fd, &header, sizeof header, 0);
    if (fd >= 0) {
        /* A network file system may report a failed write only now. */
        int closed = (int)SYS(close, fd);

        error = error != 0 ? error : closed;
    }
    if (error != 0)
        storage_stop(SPOOL_STOP_ERROR, error);
    if (!has_room || error != 0)
        return false;
    STORE(stream->header->spooled, header.spooled);
    stream->spool_size += size;
    rewind_buffer(stream);
    return true;
}

bool stream_flush(struct stream *stream)
{
    uint64_t mask = signals_block();
    bool is_done =
        LOAD(recorder.phase) == PHASE_RECORDING && write_spool(stream, is_counted(stream));

    signals_restore(mask);
    return is_done;
}

static bool append_bytes(struct stream *stream, size_t *used, const char *bytes, size_t size)
{
    while (size > 0) {
        size_t room = (stream->limit - stream->header->written) * sizeof(uint64_t) - *used;
        size_t part = size < room ? size : room;

        if (room == 0 && !stream_flush(stream))
            return false;
        memcpy((char *)stream_word(stream, stream->header->written) + *used, bytes, part);
        stream_commit(stream, stream->header->written + (*used + part) / sizeof(uint64_t));
        *used = (*used + part) % sizeof(uint64_t);
        bytes += part;
        size -= part;
    }
    return true;
}

bool stream_append(struct stream *stream, const void *head, size_t head_size, const void *tail,
                   size_t tail_size)
{
    static const char zeros[sizeof(uint64_t)];
    size_t used = 0;

    return append_bytes(stream, &used, head, head_size) &&
           append_bytes(stream, &used, tail, tail_size) &&
           append_bytes(stream, &used, zeros, used > 0 ? sizeof zeros - used : 0);
}

void stream_close(struct stream *stream, uint64_t end_time)
{
    char name[NAME_SIZE];

    if (stream->header == NULL)
        return;

    size_t unused = (stream->limit - stream->header->written) * sizeof(uint64_t);

    stream->header->end_time = end_time;
    /* A buffer that cannot be saved stays, and is read where it is. */
    if (LOAD(recorder.phase) == PHASE_RECORDING && write_spool(stream, false)) {
        storage_return_buffer(file_name(name, stream, "buffer"), stream->header);
        stream->header = NULL;
        storage_give_back(unused);
    }
    stream_forget(stream);
}

void stream_trim(const struct stream *stream)
{
    if (stream->header == NULL)
        return;

    uintptr_t page = getauxval(AT_PAGESZ), end = (uintptr_t)stream->header + storage_buffer_size();
    uintptr_t unused = ((uintptr_t)stream_word(stream, stream->header->written) / page + 2) * page;

    if (unused < end)
        SYS(madvise, unused, end - unused, MADV_REMOVE);
}

void stream_forget(struct stream *stream)
{
    pages_free(stream->header, storage_buffer_size());
    pages_free(stream->packed, packed_room());
    *stream = (struct stream){0};
}
