#include "io/stream_call.h"

#include "io/site.h"

#include <errno.h>

/* The table is never full, so that a search ends. */
#define MAX_BATCHES (BATCH_SLOTS * 3 / 4)

/* glibc's cheap form of pthread_cleanup_push, which need not be paired within one function. The
 * handler runs on cancellation and on longjmp. */
void _pthread_cleanup_push(struct _pthread_cleanup_buffer *buffer, void (*handler)(void *),
                           void *argument);
void _pthread_cleanup_pop(struct _pthread_cleanup_buffer *buffer, int execute);

/* Beginning a call */

static void unlock_file(void *file)
{
    funlockfile(file);
}

/* A call of unknown size is taken to move at most twice as much as any before it. */
static bool may_reach_kernel(const struct stream_call *current, enum io_mode mode)
{
    size_t size = current->size;

    if (size == UNKNOWN_SIZE && mode != IO_FLUSH && current->stream != NULL &&
        current->stream->largest_transfer > 0)
        size = 2 * current->stream->largest_transfer;
    return size > stream_room(current->file, mode);
}

bool stream_begin(struct stream_call *current, struct io_call call, FILE *file, bool locks,
                  enum io_mode mode, size_t size)
{
    struct stdio_stream *stream = stream_find(file);

    if (stream == NULL) {
        current->handle = descriptor_handle(stream_descriptor(file), IO_STDIO);
        if (current->handle == IO_NO_HANDLE)
            return false;
    }
    current->holds_lock = locks && stream_needs_lock(file);
    if (current->holds_lock) {
        flockfile(file);
        _pthread_cleanup_push(&current->cleanup, unlock_file, file);
    }
    if (stream != NULL)
        current->handle = stream->handle;
    else
        stream = stream_track(file, current->handle);
    current->call = call;
    current->file = file;
    current->stream = stream;
    current->before = pointers_of(file);
    current->size = size;
    current->readable = stream_room(file, IO_READ);
    current->offset = file->_IO_write_ptr > file->_IO_write_base ? -1 : file->_offset;
    current->filled = (size_t)(file->_IO_read_end - file->_IO_buf_base);
    if (!LOAD_RELAXED(call.function->is_batched) || may_reach_kernel(current, mode))
        current->call.start = tprof_now();
    return true;
}

/* Ending a call */

static void unlock(struct stream_call *current)
{
    if (current->holds_lock) {
        _pthread_cleanup_pop(&current->cleanup, 0);
        funlockfile(current->file);
    }
}

/* Records the batches from before this call, and notes where the call has left the buffer's
 * pointers. */
static void record_earlier_calls(struct stream_call *current)
{
    struct stdio_stream *stream = current->stream;

    if (current->call.start == 0)
        current->call.start = tprof_now();
    if (stream != NULL) {
        stream_record_batches(stream, current->file, current->before, current->call.start);
        stream->recorded_until = pointers_of(current->file);
        stream->kernel_offset = -1;
    }
}

static bool was_buffered(const struct stream_call *current, enum io_mode mode, uint64_t moved)
{
    struct buffer_pointers now = pointers_of(current->file), before = current->before;

    if (mode == IO_READ)
        return moved > 0 && moved <= current->readable && now.read == before.read + moved;
    return moved != IO_FAILED && (uint64_t)(now.write - before.write) == moved &&
           now.read == before.read;
}

/* Counts a buffered call towards BATCH_AFTER, and returns whether such calls of the function are
 * batched by now. */
static bool is_batched(struct io_function *function)
{
    if (LOAD_RELAXED(function->is_batched))
        return true;
    if (tprof_settings()->throttle && !tprof_is_paused() &&
        ++function->buffered_calls == BATCH_AFTER) {
        STORE_RELAXED(function->is_batched, true);
        tprof_note("Frequent stdio calls that their buffer served were counted but not timed: "
                   "their time is their callers'.");
    }
    return false;
}

static bool start_batch(struct stdio_stream *stream, const struct io_call *call, enum io_mode mode,
                        uint64_t bytes)
{
    uint64_t key = batch_key(call->site, bytes);
    size_t slot = batch_home(key);

    if (stream->batch_count >= MAX_BATCHES)
        return false;
    while (stream->batches[slot].function != NULL)
        slot = (slot + 1) % BATCH_SLOTS;
    stream->batch_count++;
    stream->batches[slot] = (struct call_batch){key, call->function, 1, bytes, mode};
    return true;
}

static bool try_batching(struct stream_call *current, enum io_mode mode, uint64_t moved)
{
    struct stdio_stream *stream = current->stream;

    if (stream == NULL || !was_buffered(current, mode, moved) ||
        !is_batched(current->call.function))
        return false;

    struct io_call call = {current->call.function, site_of_batch(current->call.site), 0};

    return stream_add_to_batch(stream, &call, moved) || start_batch(stream, &call, mode, moved);
}

static void record_fetch(struct tprof_thread *thread, int64_t bytes)
{
    if (bytes > 0)
        tprof_record(thread, IO_FETCH, &bytes, sizeof bytes);
}

/* A seek to a place outside the buffer reads the block around it. */
static int64_t fetched_by_seek(const struct stream_call *current, int64_t position)
{
    const FILE *file = current->file;
    bool was_in_buffer =
        position < current->offset && position >= current->offset - (int64_t)current->filled;

    return position < 0 || was_in_buffer ? 0 : file->_IO_read_end - file->_IO_buf_base;
}

void stream_end_transfer(struct stream_call *current, enum io_mode mode, uint64_t asked,
                         uint64_t moved)
{
    struct stdio_stream *stream = current->stream;

    if (current->size == UNKNOWN_SIZE && stream != NULL && moved != IO_FAILED &&
        moved > stream->largest_transfer)
        stream->largest_transfer = moved;
    if (!try_batching(current, mode, moved)) {
        struct tprof_thread *thread;

        record_earlier_calls(current);
        thread = io_enter_late(&current->call);
        if (thread != NULL) {
            if (mode == IO_READ)
                record_fetch(thread, (int64_t)(moved + stream_room(current->file, IO_READ) -
                                               current->readable));
            io_record_transfer(thread, current->handle, mode, asked,
                               stream_net_bytes(current->stream, mode, moved));
            io_leave(thread, &current->call);
        }
    }
    unlock(current);
}

void stream_end_seek(struct stream_call *current, int64_t offset, int whence, bool succeeded)
{
    int saved_errno = errno;
    struct tprof_thread *thread;

    record_earlier_calls(current);
    if (current->stream != NULL)
        current->stream->pushed_back = 0;
    thread = io_enter_late(&current->call);
    if (thread != NULL) {
        int64_t position = succeeded ? ftello64(current->file) : -1;

        record_fetch(thread, fetched_by_seek(current, position));
        io_record_seek(thread, current->handle, offset, whence, position);
        io_leave(thread, &current->call);
    }
    errno = saved_errno;
    unlock(current);
}

void stream_end_quietly(struct stream_call *current)
{
    record_earlier_calls(current);
    unlock(current);
}
