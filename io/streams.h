/* Counting what passes through a stdio stream on a disk file.
 *
 * A call that the stream's buffer serves takes a few nanoseconds, less than reading the clock. So
 * once a function has made BATCH_AFTER such calls they are only tallied, by call site and size.
 * The tallies are recorded, or settled, when a call next reaches the kernel. A killed run thus
 * loses no more than the buffer that the program loses too.
 *
 * Settling also compares the tallies with how far the buffer's pointers have moved. That finds the
 * bytes of putc_unlocked and getc_unlocked, which are inlined, and those that ungetc gave back.
 * The pointers are part of glibc's ABI for the same reason.
 *
 * A stream's state is guarded by the lock of its FILE. */
#ifndef TPROF_IO_STREAMS_H
#define TPROF_IO_STREAMS_H
#include "io/descriptors.h"

#include <stdio.h>

#if __has_include(<sys/single_threaded.h>)
#include <sys/single_threaded.h>
#else
#define __libc_single_threaded 0
#endif

#define BATCH_AFTER 1000
#define TALLY_BITS 5
#define TALLIES (1 << TALLY_BITS)

/* Calls of one function from one site, whose sizes lie between the same two powers of four. */
struct tally {
    uint64_t key;
    struct io_function *function; /* NULL if the slot is free */
    uint64_t calls, bytes;
    enum io_mode mode;
};

struct pointers {
    const char *read, *write;
};

struct stream {
    FILE *_Atomic file;      /* NULL while no FILE is followed */
    _Atomic bool is_visited; /* by a thread that does not know the FILE to be open */
    uint32_t handle;
    uint32_t tally_count;
    struct pointers settled;
    uint64_t largest;      /* transfer of an unknown size so far */
    uint64_t given_back;   /* bytes that will be read a second time */
    int64_t kernel_offset; /* of the descriptor, for scanf; negative if not known */
    struct tally tallies[TALLIES];
};

static inline struct pointers pointers_of(const FILE *file)
{
    return (struct pointers){file->_IO_read_ptr, file->_IO_write_ptr};
}

/* The state of `file`, if it is followed already. */
ALWAYS_INLINE struct stream *stream_find(const FILE *file)
{
    struct descriptor *descriptor = descriptor_find(file->_fileno);
    struct stream *stream = descriptor != NULL ? descriptor->stream : NULL;

    return stream != NULL && LOAD(stream->file) == file ? stream : NULL;
}

/* The same without a call, for the first page of descriptors only. */
ALWAYS_INLINE struct stream *stream_find_low(const FILE *file)
{
    return (unsigned)file->_fileno < DESCRIPTORS_PER_PAGE ? stream_find(file) : NULL;
}

ALWAYS_INLINE bool stream_is_ignored(const FILE *file)
{
    return descriptor_state(file->_fileno) == DESCRIPTOR_IGNORED;
}

ALWAYS_INLINE bool stream_needs_lock(const FILE *file)
{
    return !__libc_single_threaded && (file->_flags & _IO_USER_LOCK) == 0;
}

ALWAYS_INLINE size_t stream_room(const FILE *file, enum io_mode mode)
{
    ptrdiff_t room = mode == IO_READ ? file->_IO_read_end - file->_IO_read_ptr
                                     : file->_IO_write_end - file->_IO_write_ptr;

    return room > 0 ? (size_t)room : 0;
}

/* An address leaves its top byte free for the class of the size. */
#define TALLY_CLASS_SHIFT 56

ALWAYS_INLINE uint64_t tally_key(const void *site, uint64_t bytes)
{
    uint64_t size_class = bytes == 0 ? 0 : (uint64_t)(65 - __builtin_clzll(bytes)) / 2;

    return (uintptr_t)site | size_class << TALLY_CLASS_SHIFT;
}

ALWAYS_INLINE size_t tally_home(uint64_t key)
{
    return key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - TALLY_BITS);
}

/* Adds a call that the buffer serves to its tally, if it has one. */
ALWAYS_INLINE bool stream_tally(struct stream *stream, const struct io_call *call, uint64_t bytes)
{
    uint64_t key = tally_key(call->site, bytes);

    for (size_t slot = tally_home(key);; slot = (slot + 1) % TALLIES) {
        struct tally *tally = &stream->tallies[slot];

        if (__builtin_expect(tally->key == key && tally->function == call->function, 1)) {
            tally->calls++;
            tally->bytes += bytes;
            return true;
        }
        if (tally->function == NULL)
            return false;
    }
}

/* These three need the FILE's lock. The first returns NULL if another FILE has the descriptor. The
 * second records, at `time`, all that happened until the pointers stood at `now`. The third leaves
 * out the bytes that were given back and read again; its `stream` may be NULL. */
struct stream *stream_follow(FILE *file, uint32_t handle);
void stream_settle(struct stream *stream, const FILE *file, struct pointers now, uint64_t time);
uint64_t stream_net_bytes(struct stream *stream, enum io_mode mode, uint64_t moved);

/* For a FILE that no other thread knows yet. */
void stream_opened(FILE *file);

/* Settles every stream that no other thread is using. */
void streams_settle(void);
/* Records a timed call that has flushed them all since. */
void streams_flushed(const struct io_call *call);

/* Stop following the FILE on `fd`: the first settles it, the second is for a forked child. */
void stream_release(int fd);
void stream_discard(int fd);

/* fileno, without a change of errno. */
int stream_descriptor(FILE *file);

#endif
