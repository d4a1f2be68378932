#include "io/stream_call.h"

#include <errno.h>

/* The table is never full, so that a search ends. */
#define MAX_TALLIES (TALLIES * 3 / 4)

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
        current->stream->largest > 0)
        size = 2 * current->stream->largest;
    return size > stream_room(current->file, mode);
}

bool stream_begin(struct stream_call *current, struct io_call call, FILE *file, bool locks,
                  enum io_mode mode, size_t size)
{
    struct stream *stream = stream_find(file);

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
        stream = stream_follow(file, current->handle);
    current->call = call;
    current->file = file;
    current->stream = stream;
    current->before = pointers_of(file);
    current->size = size;
    current->readable = stream_room(file, IO_READ);
    current->offset = file->_IO_write_ptr > file->_IO_write_base ? -1 : file->_offset;
    current->held = (size_t)(file->_IO_read_end - file->_IO_buf_base);
    if (!LOAD(call.function->is_batched) || may_reach_kernel(current, mode))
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

/* Records what was tallied before this call, and takes the stream as the call has left it. */
static void settle_before(struct stream_call *current)
{
    struct stream *stream = current->stream;

    if (current->call.start == 0)
        current->call.start = tprof_now();
    if (stream != NULL) {
        stream_settle(stream, current->file, current->before, current->call.start);
        stream->settled = pointers_of(current->file);
        stream->kernel_offset = -1;
    }
}

static bool was_buffered(const struct stream_call *current, enum io_mode mode, uint64_t moved)
{
    struct pointers now = pointers_of(current->file), before = current->before;

    if (mode == IO_READ)
        return moved > 0 && moved <= current->readable && now.read == before.read + moved;
    return moved != IO_FAILED && (uint64_t)(now.write - before.write) == moved &&
           now.read == before.read;
}

/* Counts towards BATCH_AFTER, and says whether the function's buffered calls are tallied now. */
static bool is_batched(struct io_function *function)
{
    if (LOAD(function->is_batched))
        return true;
    if (tprof_settings()->throttle && !tprof_is_paused() &&
        ++function->buffered_calls == BATCH_AFTER) {
        STORE(function->is_batched, true);
        tprof_note("Frequent stdio calls that their buffer served were counted but not timed: "
                   "their time is their callers'.");
    }
    return false;
}

static bool start_tally(struct stream *stream, const struct io_call *call, enum io_mode mode,
                        uint64_t bytes)
{
    uint64_t key = tally_key(call->site, bytes);
    size_t slot = tally_home(key);

    if (stream->tally_count >= MAX_TALLIES)
        return false;
    while (stream->tallies[slot].function != NULL)
        slot = (slot + 1) % TALLIES;
    stream->tally_count++;
    stream->tallies[slot] = (struct tally){key, call->function, 1, bytes, mode};
    return true;
}

static bool add_to_batch(struct stream_call *current, enum io_mode mode, uint64_t moved)
{
    struct stream *stream = current->stream;

    return stream != NULL && was_buffered(current, mode, moved) &&
           is_batched(current->call.function) &&
           (stream_tally(stream, &current->call, moved) ||
            start_tally(stream, &current->call, mode, moved));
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
    bool was_held =
        position < current->offset && position >= current->offset - (int64_t)current->held;

    return position < 0 || was_held ? 0 : file->_IO_read_end - file->_IO_buf_base;
}

void stream_end_transfer(struct stream_call *current, enum io_mode mode, uint64_t asked,
                         uint64_t moved)
{
    struct stream *stream = current->stream;

    if (current->size == UNKNOWN_SIZE && stream != NULL && moved != IO_FAILED &&
        moved > stream->largest)
        stream->largest = moved;
    if (!add_to_batch(current, mode, moved)) {
        struct tprof_thread *thread;

        settle_before(current);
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

    settle_before(current);
    if (current->stream != NULL)
        current->stream->given_back = 0;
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
    settle_before(current);
    unlock(current);
}
