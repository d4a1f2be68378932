/* Counts the bytes that pass through a stdio stream on a disk file.
 *
 * A call that the stream's buffer serves takes a few nanoseconds, less than reading the clock. So
 * once a function has made BATCH_AFTER such calls, they are no longer recorded one by one, but
 * summed in batches, one for each call site and size class. The batches are recorded when a call
 * next reaches the kernel. A killed run thus loses no more than the buffer that the program loses
 * too.
 *
 * At that time the batches are also compared with how far the buffer's pointers have moved. That
 * finds the bytes of putc_unlocked and getc_unlocked, which are inlined, and those that ungetc
 * pushed back. The pointers are part of glibc's ABI because of that inlining.
 *
 * A stream's state is guarded by the lock of its FILE. */
#ifndef TPROF_IO_STREAMS_H
#define TPROF_IO_STREAMS_H
#include "common/base/compiler.h"
#include "common/base/single_threaded.h"
#include "io/descriptors.h"

#include <stdio.h>

#define BATCH_AFTER 1000
#define BATCH_SLOT_BITS 5
#define BATCH_SLOTS (1 << BATCH_SLOT_BITS)

/* Calls of one function from one site, whose sizes lie between the same two powers of four. */
struct call_batch {
    uint64_t key;
    struct io_function *function; /* NULL if the slot is free */
    uint64_t calls, bytes;
    enum io_mode mode;
};

struct buffer_pointers {
    const char *read, *write;
};

struct stdio_stream {
    FILE *_Atomic file;      /* NULL while no FILE is tracked */
    _Atomic bool is_visited; /* a thread uses `file` from outside a call on it */
    uint32_t handle;
    uint32_t batch_count;
    struct buffer_pointers recorded_until;
    uint64_t largest_transfer; /* among the calls whose size is not known in advance */
    uint64_t pushed_back;      /* bytes that will be read a second time */
    int64_t kernel_offset;     /* the descriptor's offset, for scanf; negative if not known */
    struct call_batch batches[BATCH_SLOTS];
};

static inline struct buffer_pointers pointers_of(const FILE *file)
{
    return (struct buffer_pointers){file->_IO_read_ptr, file->_IO_write_ptr};
}

/* Returns the state of `file` if it is tracked already, and else NULL. */
ALWAYS_INLINE struct stdio_stream *stream_find(const FILE *file)
{
    struct descriptor *descriptor = descriptor_find(file->_fileno);
    struct stdio_stream *stream = descriptor != NULL ? descriptor->stream : NULL;

    return stream != NULL && LOAD_RELAXED(stream->file) == file ? stream : NULL;
}

/* Like stream_find, but it makes no call, and so finds only the first page of descriptors. */
ALWAYS_INLINE struct stdio_stream *stream_find_low(const FILE *file)
{
    return (unsigned)file->_fileno < DESCRIPTORS_PER_PAGE ? stream_find(file) : NULL;
}

ALWAYS_INLINE bool stream_is_ignored(const FILE *file)
{
    return descriptor_state(file->_fileno) == DESCRIPTOR_IGNORED;
}

ALWAYS_INLINE bool stream_needs_lock(const FILE *file)
{
    return !is_single_threaded() && (file->_flags & _IO_USER_LOCK) == 0;
}

ALWAYS_INLINE size_t stream_room(const FILE *file, enum io_mode mode)
{
    ptrdiff_t room = mode == IO_READ ? file->_IO_read_end - file->_IO_read_ptr
                                     : file->_IO_write_end - file->_IO_write_ptr;

    return room > 0 ? (size_t)room : 0;
}

/* An address leaves its top byte free for the class of the size. */
#define SIZE_CLASS_SHIFT 56

ALWAYS_INLINE uint64_t batch_key(const void *site, uint64_t bytes)
{
    uint64_t size_class = bytes == 0 ? 0 : (uint64_t)(65 - __builtin_clzll(bytes)) / 2;

    return (uintptr_t)site | size_class << SIZE_CLASS_SHIFT;
}

ALWAYS_INLINE size_t batch_home(uint64_t key)
{
    return key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - BATCH_SLOT_BITS);
}

/* Adds a call that the buffer serves to its batch. Returns false if it has no batch yet. */
ALWAYS_INLINE bool stream_add_to_batch(struct stdio_stream *stream, const struct io_call *call,
                                       uint64_t bytes)
{
    uint64_t key = batch_key(call->site, bytes);

    for (size_t slot = batch_home(key);; slot = (slot + 1) % BATCH_SLOTS) {
        struct call_batch *batch = &stream->batches[slot];

        if (LIKELY(batch->key == key && batch->function == call->function)) {
            batch->calls++;
            batch->bytes += bytes;
            return true;
        }
        if (batch->function == NULL)
            return false;
    }
}

/* The next three functions need the FILE's lock. */

/* Starts to track `file`. Returns NULL if another FILE has the same descriptor. */
struct stdio_stream *stream_track(FILE *file, uint32_t handle);
/* Records, at `time`, all that happened until the buffer's pointers stood at `now`. */
void stream_record_batches(struct stdio_stream *stream, const FILE *file,
                           struct buffer_pointers now, uint64_t time);
/* Returns `moved` less the bytes that were pushed back and read again. `stream` may be NULL. */
uint64_t stream_net_bytes(struct stdio_stream *stream, enum io_mode mode, uint64_t moved);

/* Starts to track a FILE that no other thread knows yet. */
void stream_opened(FILE *file);

/* Records the batches of every stream that no other thread is using. */
void streams_record_batches(void);
/* Notes it if a standard stream on a disk is used for wide characters. No wrapper has seen such a
 * stream, so it is not tracked. */
void streams_report_wide(void);
/* Records a TIMED_CALL that has flushed all streams since streams_record_batches. */
void streams_flushed(const struct io_call *call);

/* Both stop tracking the FILE on `fd`. stream_release first records its batches; stream_discard,
 * which is for a forked child, drops them. */
void stream_release(int fd);
void stream_discard(int fd);

/* fileno, without a change of errno. */
int stream_descriptor(FILE *file);

#endif
