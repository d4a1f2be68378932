#include "io/streams.h"

#include <errno.h>
#include <sched.h>
#include <string.h>

/* The table is never full, so that a search ends. */
#define MAX_TALLIES (TALLIES * 3 / 4)

/* glibc's cheap form of pthread_cleanup_push, which need not be paired within one function. The
 * handler runs on cancellation and on longjmp. */
void _pthread_cleanup_push(struct _pthread_cleanup_buffer *buffer, void (*handler)(void *),
                           void *argument);
void _pthread_cleanup_pop(struct _pthread_cleanup_buffer *buffer, int execute);

static struct io_function inlined_calls[] = {
    [IO_READ] = {.name = "getc_unlocked", .role = TPROF_ROLE_FILE_IO},
    [IO_WRITE] = {.name = "putc_unlocked", .role = TPROF_ROLE_FILE_IO},
};

static struct pointers pointers_of(const FILE *file)
{
    return (struct pointers){file->_IO_read_ptr, file->_IO_write_ptr};
}

int stream_descriptor(FILE *file)
{
    int saved_errno = errno;
    int fd = fileno_unlocked(file);

    errno = saved_errno;
    return fd;
}

/* Settling */

/* A byte that was given back counts only once. */
static uint64_t net_bytes(struct stream *stream, enum io_mode mode, uint64_t moved)
{
    uint64_t again;

    if (stream == NULL || mode != IO_READ || moved == IO_FAILED)
        return moved;
    again = stream->given_back < moved ? stream->given_back : moved;
    stream->given_back -= again;
    return moved - again;
}

/* A batch takes no time: its calls' time stays with their callers. */
static void record_batch(struct stream *stream, struct tally tally, uint64_t time)
{
    uintptr_t site = tally.key & ((UINT64_C(1) << TALLY_CLASS_SHIFT) - 1);
    struct io_call call = {tally.function, (const void *)site, time};
    struct tprof_thread *thread = io_enter_late(&call, tally.calls);

    if (thread == NULL)
        return;
    io_record_transfer(thread, stream->handle, tally.mode, tally.bytes,
                       net_bytes(stream, tally.mode, tally.bytes));
    tprof_leave(thread, io_region(tally.function));
}

static void record_inlined(struct stream *stream, enum io_mode mode, int64_t bytes, uint64_t time)
{
    if (bytes > 0)
        record_batch(stream, (struct tally){0, &inlined_calls[mode], bytes, bytes, mode}, time);
}

/* How far a pointer has moved, or `otherwise` if it has changed buffers, as after an ungetc of
 * another character. */
static int64_t travel(const FILE *file, const char *from, const char *to, int64_t otherwise)
{
    const char *base = file->_IO_buf_base, *end = file->_IO_buf_end;

    return from >= base && from <= end && to >= base && to <= end ? to - from : otherwise;
}

static void clear_tallies(struct stream *stream)
{
    if (stream->tally_count > 0)
        memset(stream->tallies, 0, sizeof stream->tallies);
    stream->tally_count = 0;
}

/* Records, at `time`, all that happened until the pointers stood at `now`. */
static void settle(struct stream *stream, const FILE *file, struct pointers now, uint64_t time)
{
    int64_t tallied[IO_MODES] = {0};
    int64_t read, written;

    for (size_t slot = 0; stream->tally_count > 0 && slot < TALLIES; slot++)
        tallied[stream->tallies[slot].mode] += (int64_t)stream->tallies[slot].bytes;
    read = travel(file, stream->settled.read, now.read, tallied[IO_READ]) - tallied[IO_READ];
    written = travel(file, stream->settled.write, now.write, 0) - tallied[IO_WRITE];
    if (read < 0)
        stream->given_back += (uint64_t)-read;
    for (size_t slot = 0; stream->tally_count > 0 && slot < TALLIES; slot++) {
        struct tally tally = stream->tallies[slot];

        if (tally.function != NULL)
            record_batch(stream, tally, time);
    }
    record_inlined(stream, IO_READ, read, time);
    record_inlined(stream, IO_WRITE, written, time);
    clear_tallies(stream);
    stream->settled = now;
}

static void report_wide(void)
{
    tprof_note("File I/O through the wide-character functions of stdio was not recorded.");
}

typedef void stream_action(struct stream *stream, const FILE *file, void *context);

static void settle_now(struct stream *stream, const FILE *file, void *context)
{
    (void)context;
    if (file->_mode > 0)
        report_wide();
    else
        settle(stream, file, pointers_of(file), tprof_now());
}

struct general_flush {
    const struct io_call *call;
    struct tprof_thread *thread; /* once the call has been entered */
};

static void note_flush(struct stream *stream, const FILE *file, void *context)
{
    struct general_flush *flush = context;

    if (stream->tally_count > 0 || file->_IO_write_ptr >= stream->settled.write)
        return;
    stream->settled = pointers_of(file);
    if (flush->thread == NULL)
        flush->thread = io_enter_late(flush->call, 1);
    if (flush->thread != NULL)
        io_record_transfer(flush->thread, stream->handle, IO_FLUSH, 0, 0);
}

/* Acts from outside a call on the stream. It never waits for the FILE's lock, since a signal
 * handler or an exiting thread may be the caller. */
static void visit(struct stream *stream, int fd, stream_action *act, void *context)
{
    FILE *file;

    if (atomic_exchange(&stream->is_visited, true))
        return;
    file = stream->file;
    if (file != NULL && file->_fileno == fd && ftrylockfile(file) == 0) {
        act(stream, file, context);
        funlockfile(file);
    }
    stream->is_visited = false;
}

static struct stream *stream_on(int fd)
{
    struct descriptor *descriptor = descriptor_find(fd);

    return descriptor != NULL ? descriptor->stream : NULL;
}

static void visit_all(stream_action *act, void *context)
{
    for (int fd = descriptor_next(0); fd >= 0; fd = descriptor_next(fd + 1)) {
        if (stream_on(fd) != NULL)
            visit(stream_on(fd), fd, act, context);
    }
}

void streams_settle(void)
{
    visit_all(settle_now, NULL);
}

void streams_flushed(const struct io_call *call)
{
    struct general_flush flush = {call, NULL};

    visit_all(note_flush, &flush);
    if (flush.thread != NULL)
        io_leave(flush.thread, call);
}

/* Bounded, because the visitor may be the very code that a signal handler has interrupted. */
static void await_visitor(const struct stream *stream)
{
    for (int turn = 0; stream->is_visited && turn < 100000; turn++)
        sched_yield();
}

void stream_release(int fd)
{
    struct stream *stream = stream_on(fd);

    if (stream == NULL || stream->file == NULL)
        return;
    await_visitor(stream);
    visit(stream, fd, settle_now, NULL);
    stream->file = NULL;
    await_visitor(stream); /* The FILE may be freed as soon as this returns. */
}

void stream_discard(int fd)
{
    struct stream *stream = stream_on(fd);

    if (stream != NULL) {
        stream->file = NULL;
        stream->is_visited = false;
    }
}

/* Beginning a call */

/* Call it with the FILE's lock. NULL if another FILE has the descriptor. */
static struct stream *follow(FILE *file, uint32_t handle)
{
    struct descriptor *descriptor = descriptor_find(file->_fileno);
    struct stream *stream = NULL;
    FILE *followed = NULL;

    if (descriptor->stream == NULL)
        atomic_compare_exchange_strong(&descriptor->stream, &stream, tprof_alloc(sizeof *stream));
    stream = descriptor->stream;
    if (stream == NULL || !atomic_compare_exchange_strong(&stream->file, &followed, file))
        return followed == file ? stream : NULL;
    clear_tallies(stream);
    stream->handle = handle;
    stream->settled = pointers_of(file);
    stream->given_back = 0;
    stream->kernel_offset = -1;
    return stream;
}

void stream_opened(FILE *file)
{
    uint32_t handle = handle_of_state(descriptor_state(file->_fileno));

    if (handle != IO_NO_HANDLE)
        follow(file, handle);
}

static void unlock_file(void *file)
{
    funlockfile(file);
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
        stream = follow(file, current->handle);
    current->call = call;
    current->file = file;
    current->stream = stream;
    current->before = pointers_of(file);
    current->size = size;
    current->readable = stream_room(file, IO_READ);
    if (!LOAD(call.function->is_batched) || size > stream_room(file, mode))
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
        settle(stream, current->file, current->before, current->call.start);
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

void stream_end_transfer(struct stream_call *current, enum io_mode mode, uint64_t asked,
                         uint64_t moved)
{
    if (!add_to_batch(current, mode, moved)) {
        struct tprof_thread *thread;

        settle_before(current);
        thread = io_enter_late(&current->call, 1);
        if (thread != NULL) {
            io_record_transfer(thread, current->handle, mode, asked,
                               net_bytes(current->stream, mode, moved));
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
    thread = io_enter_late(&current->call, 1);
    if (thread != NULL) {
        io_record_seek(thread, current->handle, offset, whence,
                       succeeded ? ftello64(current->file) : -1);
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
