#include "io/streams.h"

#include <errno.h>
#include <sched.h>

static struct io_function inlined_calls[] = {
    [IO_READ] = {.name = "getc_unlocked", .role = TPROF_ROLE_FILE_IO},
    [IO_WRITE] = {.name = "putc_unlocked", .role = TPROF_ROLE_FILE_IO},
};

/* A bit for each descriptor with a tracked FILE, and one for each word of those that was ever set.
 * A visit of all streams thus takes no longer for the process's other descriptors. */
static _Atomic uint64_t tracked_bits[MAX_DESCRIPTORS / 64], used_words[MAX_DESCRIPTORS / 64 / 64];

static uint64_t bit_of(int number)
{
    return UINT64_C(1) << number % 64;
}

int stream_descriptor(FILE *file)
{
    int saved_errno = errno;
    int fd = fileno_unlocked(file);

    errno = saved_errno;
    return fd;
}

uint64_t stream_net_bytes(struct stdio_stream *stream, enum io_mode mode, uint64_t moved)
{
    uint64_t again;

    if (stream == NULL || mode != IO_READ || moved == IO_FAILED)
        return moved;
    again = stream->pushed_back < moved ? stream->pushed_back : moved;
    stream->pushed_back -= again;
    return moved - again;
}

/* A batch takes no time: its calls' time stays with their callers. */
static void record_batch(struct stdio_stream *stream, struct call_batch batch, uint64_t time)
{
    uintptr_t site = batch.key & ((UINT64_C(1) << SIZE_CLASS_SHIFT) - 1);
    struct io_call call = {batch.function, (const void *)site, time};
    struct tprof_thread *thread = io_enter_batch(&call, batch.calls);

    if (thread == NULL)
        return;
    io_record_transfer(thread, stream->handle, batch.mode, batch.bytes,
                       stream_net_bytes(stream, batch.mode, batch.bytes));
    tprof_leave(thread, io_region(batch.function));
}

static void record_inlined(struct stdio_stream *stream, enum io_mode mode, int64_t bytes,
                           uint64_t time)
{
    if (bytes > 0)
        record_batch(stream, (struct call_batch){0, &inlined_calls[mode], bytes, bytes, mode},
                     time);
}

/* How far a pointer has moved, or `otherwise` if it has changed buffers, as after an ungetc of
 * another character. */
static int64_t distance_moved(const FILE *file, const char *from, const char *to, int64_t otherwise)
{
    const char *base = file->_IO_buf_base, *end = file->_IO_buf_end;

    return from >= base && from <= end && to >= base && to <= end ? to - from : otherwise;
}

/* This must not become a call of memset. ThreadSanitizer watches that function, but does not see
 * the lock of the FILE. */
static void clear_batches(struct stdio_stream *stream)
{
    for (size_t slot = 0; stream->batch_count > 0 && slot < BATCH_SLOTS; slot++) {
        volatile struct call_batch *batch = &stream->batches[slot];

        if (batch->function != NULL)
            *batch = (struct call_batch){0};
    }
    stream->batch_count = 0;
}

void stream_record_batches(struct stdio_stream *stream, const FILE *file,
                           struct buffer_pointers now, uint64_t time)
{
    int64_t batched[IO_MODES] = {0};
    int64_t read, written;

    for (size_t slot = 0; stream->batch_count > 0 && slot < BATCH_SLOTS; slot++)
        batched[stream->batches[slot].mode] += (int64_t)stream->batches[slot].bytes;
    read = distance_moved(file, stream->recorded_until.read, now.read, batched[IO_READ]) -
           batched[IO_READ];
    written = distance_moved(file, stream->recorded_until.write, now.write, 0) - batched[IO_WRITE];
    if (read < 0)
        stream->pushed_back += (uint64_t)-read;
    for (size_t slot = 0; stream->batch_count > 0 && slot < BATCH_SLOTS; slot++) {
        struct call_batch batch = stream->batches[slot];

        if (batch.function != NULL)
            record_batch(stream, batch, time);
    }
    record_inlined(stream, IO_READ, read, time);
    record_inlined(stream, IO_WRITE, written, time);
    clear_batches(stream);
    stream->recorded_until = now;
}

static void report_wide(void)
{
    tprof_note(IO_UNRECORDED "through the wide-character functions of stdio was not recorded.");
}

typedef void stream_action(struct stdio_stream *stream, const FILE *file, void *context);

static void record_batches_now(struct stdio_stream *stream, const FILE *file, void *context)
{
    (void)context;
    if (file->_mode > 0)
        report_wide();
    else
        stream_record_batches(stream, file, pointers_of(file), tprof_now());
}

struct flush_of_all {
    const struct io_call *call;
    struct tprof_thread *thread; /* once the call has been entered */
};

static void note_flush(struct stdio_stream *stream, const FILE *file, void *context)
{
    struct flush_of_all *flush = context;

    if (stream->batch_count > 0 || file->_IO_write_ptr >= stream->recorded_until.write)
        return;
    stream->recorded_until = pointers_of(file);
    if (flush->thread == NULL)
        flush->thread = io_enter_late(flush->call);
    if (flush->thread != NULL)
        io_record_transfer(flush->thread, stream->handle, IO_FLUSH, 0, 0);
}

/* Calls `act` on a stream from outside a call on that stream. It never waits for the FILE's lock,
 * since a signal handler or an exiting thread may be the caller. */
static void visit(struct stdio_stream *stream, int fd, stream_action *act, void *context)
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

static struct stdio_stream *stream_on(int fd)
{
    struct descriptor *descriptor = descriptor_find(fd);

    return descriptor != NULL ? descriptor->stream : NULL;
}

static void visit_all(stream_action *act, void *context)
{
    for (int group = 0; group < MAX_DESCRIPTORS / 64 / 64; group++) {
        for (uint64_t words = used_words[group]; words != 0; words &= words - 1) {
            int word = 64 * group + __builtin_ctzll(words);

            for (uint64_t bits = tracked_bits[word]; bits != 0; bits &= bits - 1) {
                int fd = 64 * word + __builtin_ctzll(bits);

                visit(stream_on(fd), fd, act, context);
            }
        }
    }
}

void streams_record_batches(void)
{
    visit_all(record_batches_now, NULL);
}

/* These are glibc's own objects, which stay valid whatever the program assigns to stdout. */
extern FILE _IO_2_1_stdin_, _IO_2_1_stdout_, _IO_2_1_stderr_;

void streams_report_wide(void)
{
    const FILE *const standard[] = {&_IO_2_1_stdin_, &_IO_2_1_stdout_, &_IO_2_1_stderr_, NULL};

    for (const FILE *const *file = standard; *file != NULL; file++)
        if ((*file)->_mode > 0 && descriptor_handle((*file)->_fileno, IO_STDIO) != IO_NO_HANDLE)
            report_wide();
}

void streams_flushed(const struct io_call *call)
{
    struct flush_of_all flush = {call, NULL};

    visit_all(note_flush, &flush);
    if (flush.thread != NULL)
        io_leave(flush.thread, call);
}

/* Waits for a running `visit` to end. The wait is bounded, because that may be the very code that a
 * signal handler has interrupted. */
static void await_visitor(const struct stdio_stream *stream)
{
    for (int turn = 0; stream->is_visited && turn < 100000; turn++)
        sched_yield();
}

void stream_release(int fd)
{
    struct stdio_stream *stream = stream_on(fd);

    if (stream == NULL || stream->file == NULL)
        return;
    await_visitor(stream);
    visit(stream, fd, record_batches_now, NULL);
    tracked_bits[fd / 64] &= ~bit_of(fd);
    stream->file = NULL;
    await_visitor(stream); /* The FILE may be freed as soon as this returns. */
}

void stream_discard(int fd)
{
    struct stdio_stream *stream = stream_on(fd);

    if (stream != NULL) {
        tracked_bits[fd / 64] &= ~bit_of(fd);
        stream->file = NULL;
        stream->is_visited = false;
    }
}

struct stdio_stream *stream_track(FILE *file, uint32_t handle)
{
    struct descriptor *descriptor = descriptor_find(file->_fileno);
    struct stdio_stream *stream = NULL;
    FILE *tracked = NULL;

    if (descriptor->stream == NULL)
        atomic_compare_exchange_strong(&descriptor->stream, &stream, tprof_alloc(sizeof *stream));
    stream = descriptor->stream;
    if (stream == NULL || !atomic_compare_exchange_strong(&stream->file, &tracked, file))
        return tracked == file ? stream : NULL;
    clear_batches(stream);
    stream->handle = handle;
    stream->recorded_until = pointers_of(file);
    stream->largest_transfer = stream->pushed_back = 0;
    stream->kernel_offset = -1;
    tracked_bits[file->_fileno / 64] |= bit_of(file->_fileno);
    used_words[file->_fileno / 64 / 64] |= bit_of(file->_fileno / 64);
    return stream;
}

void stream_opened(FILE *file)
{
    uint32_t handle = handle_of_state(descriptor_state(file->_fileno));

    if (handle != IO_NO_HANDLE)
        stream_track(file, handle);
}
