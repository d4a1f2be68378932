#include "io/streams.h"

#include <errno.h>
#include <sched.h>
#include <string.h>

static struct io_function inlined_calls[] = {
    [IO_READ] = {.name = "getc_unlocked", .role = TPROF_ROLE_FILE_IO},
    [IO_WRITE] = {.name = "putc_unlocked", .role = TPROF_ROLE_FILE_IO},
};

int stream_descriptor(FILE *file)
{
    int saved_errno = errno;
    int fd = fileno_unlocked(file);

    errno = saved_errno;
    return fd;
}

uint64_t stream_net_bytes(struct stream *stream, enum io_mode mode, uint64_t moved)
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
    struct tprof_thread *thread = io_enter_batch(&call, tally.calls);

    if (thread == NULL)
        return;
    io_record_transfer(thread, stream->handle, tally.mode, tally.bytes,
                       stream_net_bytes(stream, tally.mode, tally.bytes));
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

void stream_settle(struct stream *stream, const FILE *file, struct pointers now, uint64_t time)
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
        stream_settle(stream, file, pointers_of(file), tprof_now());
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
        flush->thread = io_enter_late(flush->call);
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

struct stream *stream_follow(FILE *file, uint32_t handle)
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
    stream->largest = stream->given_back = 0;
    stream->kernel_offset = -1;
    return stream;
}

void stream_opened(FILE *file)
{
    uint32_t handle = handle_of_state(descriptor_state(file->_fileno));

    if (handle != IO_NO_HANDLE)
        stream_follow(file, handle);
}
