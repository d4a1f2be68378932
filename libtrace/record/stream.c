#include "libtrace/record/stream.h"

#include "common/base/sys.h"
#include "common/format/pack.h"
#include "libtrace/record/allocator.h"
#include "libtrace/record/lock.h"
#include "libtrace/record/long_stream.h"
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

bool stream_open(struct stream *stream, uint32_t number, enum spool_stream_kind kind,
                 uint64_t begin_time)
{
    struct spool_stream *buffer = NULL;

    *stream = (struct stream){.number = number};

    int error = storage_map_buffer(number, &buffer);

    if (error != 0) {
        stop_recording(error);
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
    bool is_last;
    uint8_t *packed;
    size_t size;        /* of the packed words that go to N.spool */
    bool has_given_way; /* to a full disk */
    int error;
};

/* The words are written before the header that counts them, so a death at any point loses nothing.
 */
static int append_to_spool(void *argument)
{
    const struct flush *flush = argument;
    const struct stream *stream = flush->stream;
    int fd = storage_open_file(stream->number, "spool");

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

static int keep_whole(struct flush *flush)
{
    struct stream *stream = flush->stream;

    flush->size = pack(stream_word(stream, stream->header->spooled), stream_buffered_words(stream),
                       flush->packed);

    int error = with_descriptor(append_to_spool, flush);

    stream->spool_size += error == 0 ? flush->size : 0;
    flush->size = 0;
    return error;
}

static bool is_lack_of_room(int error)
{
    return error == -ENOSPC || error == -EDQUOT || error == -EFBIG;
}

/* `fresh` is how many of the stream's words the plan has not counted yet. */
static struct detail_plan plan_for(struct flush *flush, uint64_t fresh, bool gives_way)
{
    flush->has_given_way |= gives_way;
    recorder_lock();
    if (gives_way)
        detail_give_way();

    struct detail_plan plan = detail_plan(flush->stream->header->written, fresh);

    recorder_unlock();
    return plan;
}

/* A full disk costs single events first: their files are shortened, to make room for the tail. */
static int keep_in_tail(struct flush *flush, struct detail_plan *plan)
{
    struct stream *stream = flush->stream;
    int error = long_stream_store(stream->long_stream, stream, plan);

    for (bool may_help = true; is_lack_of_room(error) && may_help;) {
        *plan = plan_for(flush, 0, true);
        may_help = long_stream_trim(stream->long_stream, stream, plan) ||
                   (plan->room > 0 && long_stream_is_cut(stream->long_stream));
        error = long_stream_store(stream->long_stream, stream, plan);
    }
    if (error == 0)
        long_stream_trim(stream->long_stream, stream, plan);
    return error == 0 && flush->is_last ? with_descriptor(append_to_spool, flush) : error;
}

/* Every stream keeps its first buffer, so that all of them have the run's beginning. */
static int keep_events(struct flush *flush)
{
    struct stream *stream = flush->stream;
    struct detail_plan plan = plan_for(flush, stream_buffered_words(stream), false);
    bool is_cut =
        long_stream_is_cut(stream->long_stream) || (plan.is_over && stream->header->spooled > 0);
    int error = is_cut ? 0 : keep_whole(flush);

    if (flush->is_last && !is_cut && !is_lack_of_room(error))
        return error;
    if (stream->long_stream == NULL && (stream->long_stream = long_stream_new(stream)) == NULL)
        return -ENOMEM;
    if (is_lack_of_room(error))
        plan = plan_for(flush, 0, true);

    int failure = plan.keeps_all ? 0 : long_stream_catch_up(stream->long_stream, stream);

    if (failure != 0 && (is_cut || error != 0))
        return failure;
    if (is_cut || is_lack_of_room(error))
        error = keep_in_tail(flush, &plan);
    if (error != 0 || flush->is_last)
        return error;
    /* The events are stored, so they must leave the buffer even if their sums fail. */
    error = failure ?: long_stream_sum(stream->long_stream, stream, &plan);
    if (error != 0)
        stop_recording(error);
    return 0;
}

/* Events would be of no use without their definitions, so those are all kept. */
static void empty_buffer(void *argument)
{
    struct flush *flush = argument;

    flush->error =
        flush->stream->header->kind == SPOOL_DEFINITIONS ? keep_whole(flush) : keep_events(flush);
    if (flush->has_given_way && flush->error == 0)
        detail_say_that_it_gave_way();
}

/* On failure the words stay in the buffer. Signals must be blocked. */
static bool move_buffer_to_spool(struct stream *stream, bool is_last)
{
    struct flush flush = {.stream = stream, .is_last = is_last, .error = -ENOMEM};

    if (stream->scratch == NULL)
        stream->scratch = pages_new(scratch_size());
    if (stream->scratch != NULL) {
        flush.packed = stream->scratch + OWN_STACK_SIZE;
        stream->is_flushing = true;
        call_on_stack(empty_buffer, &flush, stream->scratch);
        stream->is_flushing = false;
    }
    if (flush.error != 0) {
        stop_recording(flush.error);
        return false;
    }
    STORE(stream->header->spooled, stream->header->written);
    rewind_buffer(stream);
    return true;
}

bool stream_flush(struct stream *stream)
{
    uint64_t mask = signals_block();
    bool is_done = LOAD(recorder.phase) == PHASE_RECORDING && move_buffer_to_spool(stream, false);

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

    stream->header->end_time = end_time;
    /* If the words cannot be moved, the buffer's file stays and the converter reads them there. */
    if (LOAD(recorder.phase) == PHASE_RECORDING && move_buffer_to_spool(stream, true)) {
        storage_return_buffer(stream->number, stream->header);
        stream->header = NULL;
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
    /* After a fork within another thread's flush, the sums may point to pages that are no longer
     * theirs. */
    if (!stream->is_flushing)
        long_stream_free(stream->long_stream);
    *stream = (struct stream){0};
}
