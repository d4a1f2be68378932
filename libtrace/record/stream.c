#include "libtrace/record/stream.h"

#include "common/base/sys.h"
#include "common/format/pack.h"
#include "libtrace/record/allocator.h"
#include "libtrace/record/own_stack.h"
#include "libtrace/record/recorder.h"
#include "libtrace/record/side_task.h"
#include "libtrace/record/signal_mask.h"
#include "libtrace/record/space.h"
#include "libtrace/record/stop.h"
#include "libtrace/record/storage.h"

#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>

/* Makes the buffer's first word the one that follows the spooled words. */
static void rewind_buffer(struct stream *stream)
{
    uint64_t first = stream->header->spooled;

    stream->origin = (uintptr_t)(stream->header + 1) - first * sizeof(uint64_t);
    stream->limit = first + (space_buffer_size() - sizeof *stream->header) / sizeof(uint64_t);
}

static size_t free_bytes(const struct stream *stream)
{
    return (stream->limit - stream->header->written) * sizeof(uint64_t);
}

/* Events would be of no use without their definitions, so definitions are never refused space. */
static bool counts_against_space(enum spool_stream_kind kind)
{
    return kind != SPOOL_DEFINITIONS;
}

bool stream_open(struct stream *stream, uint32_t number, enum spool_stream_kind kind,
                 uint64_t begin_time)
{
    struct spool_stream *buffer = NULL;

    *stream = (struct stream){.number = number};
    if (counts_against_space(kind) && !space_take(space_buffer_size()))
        return false;

    int error = storage_map_buffer(number, &buffer);

    if (error != 0) {
        stop_recording(SPOOL_STOP_ERROR, error);
        return false;
    }
    stream->header = buffer;
    stream->header->version = SPOOL_VERSION;
    stream->header->kind = kind;
    stream->header->begin_time = begin_time;
    STORE(stream->header->magic, SPOOL_MAGIC);
    rewind_buffer(stream);
    return true;
}

/* A flush needs a stack, and then room for the packed words. */
static size_t scratch_size(void)
{
    return OWN_STACK_SIZE + PACK_BOUND(space_buffer_size() / sizeof(uint64_t));
}

struct flush {
    struct stream *stream;
    uint8_t *packed;
    size_t size;
    int error;
};

/* The words are written before the header that counts them, so a death at any point loses nothing.
 */
static int append_to_spool(void *argument)
{
    const struct flush *flush = argument;
    const struct stream *stream = flush->stream;
    int fd = storage_open_spool(stream->number);

    if (fd < 0)
        return fd;

    struct spool_stream header = *stream->header;
    int error = sys_write_at(fd, flush->packed, flush->size, sizeof header + stream->spool_size);

    header.spooled = header.written;
    if (error == 0)
        error = sys_write_at(fd, &header, sizeof header, 0);

    /* A network file system may report a failed write only now. */
    int close_error = (int)SYS(close, fd);

    return error != 0 ? error : close_error;
}

static void pack_and_append(void *argument)
{
    struct flush *flush = argument;
    const struct stream *stream = flush->stream;

    flush->size = pack(stream_word(stream, stream->header->spooled), stream_buffered_words(stream),
                       flush->packed);
    flush->error = space_file_can_hold(stream->header->written)
                       ? with_descriptor(append_to_spool, flush)
                       : -EFBIG;
}

/* On failure the words stay in the buffer. Signals must be blocked. */
static bool move_buffer_to_spool(struct stream *stream)
{
    struct flush flush = {.stream = stream, .error = -ENOMEM};

    if (stream->scratch == NULL)
        stream->scratch = pages_new(scratch_size());
    if (stream->scratch != NULL) {
        flush.packed = stream->scratch + OWN_STACK_SIZE;
        call_on_stack(pack_and_append, &flush, stream->scratch);
    }
    if (flush.error != 0) {
        stop_recording(SPOOL_STOP_ERROR, flush.error);
        return false;
    }
    STORE(stream->header->spooled, stream->header->written);
    stream->spool_size += flush.size;
    rewind_buffer(stream);
    return true;
}

/* Asks for the space that the buffer will need to take as many words again. */
static bool may_refill(const struct stream *stream)
{
    return !counts_against_space(stream->header->kind) ||
           space_take(stream_buffered_words(stream) * sizeof(uint64_t));
}

bool stream_flush(struct stream *stream)
{
    uint64_t mask = signals_block();
    bool is_done = LOAD(recorder.phase) == PHASE_RECORDING && may_refill(stream) &&
                   move_buffer_to_spool(stream);

    signals_restore(mask);
    return is_done;
}

/* `*used` is how many bytes of the next word are filled already; only whole words are committed. */
static bool append_bytes(struct stream *stream, size_t *used, const char *bytes, size_t size)
{
    while (size > 0) {
        size_t room = free_bytes(stream) - *used;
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
    if (stream->header == NULL)
        return;

    size_t unused = free_bytes(stream);

    stream->header->end_time = end_time;
    /* If the words cannot be moved, the buffer's file stays and the converter reads them there. */
    if (LOAD(recorder.phase) == PHASE_RECORDING && move_buffer_to_spool(stream)) {
        storage_return_buffer(stream->number, stream->header);
        stream->header = NULL;
        space_give_back(unused);
    }
    stream_forget(stream);
}

void stream_trim(const struct stream *stream)
{
    if (stream->header == NULL)
        return;

    uintptr_t page = getauxval(AT_PAGESZ), end = (uintptr_t)stream->header + space_buffer_size();
    uintptr_t unused = ((uintptr_t)stream_word(stream, stream->header->written) / page + 2) * page;

    if (unused < end)
        SYS(madvise, unused, end - unused, MADV_REMOVE);
}

void stream_forget(struct stream *stream)
{
    pages_free(stream->header, space_buffer_size());
    pages_free(stream->scratch, scratch_size());
    *stream = (struct stream){0};
}
