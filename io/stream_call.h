/* Handles one stdio call on a disk file. The call may join a batch if the stream's buffer served
 * it, and is otherwise recorded by itself. streams.h explains batches. */
#ifndef TPROF_IO_STREAM_CALL_H
#define TPROF_IO_STREAM_CALL_H
#include "io/streams.h"

#include <pthread.h>

/* A call on a stream, from stream_begin to one of the functions that end it. */
struct stream_call {
    struct io_call call;
    FILE *file;
    struct stdio_stream *stream; /* NULL for a second FILE on one descriptor */
    uint32_t handle;
    bool holds_lock;
    struct buffer_pointers before;
    size_t size;     /* as given to stream_begin */
    size_t readable; /* the unread bytes in the buffer before the call */
    int64_t offset;  /* the file offset at the end of the buffered input, or negative */
    size_t filled;   /* the bytes of buffered input, which a seek may reuse */
    struct _pthread_cleanup_buffer cleanup;
};

#define UNKNOWN_SIZE SIZE_MAX

/* Returns false, with nothing to end, unless `file` is on a disk. `locks` says whether the function
 * locks the stream itself, and `size` is what it will move in `mode`. */
bool stream_begin(struct stream_call *current, struct io_call call, FILE *file, bool locks,
                  enum io_mode mode, size_t size);

void stream_end_transfer(struct stream_call *current, enum io_mode mode, uint64_t asked,
                         uint64_t moved);
void stream_end_seek(struct stream_call *current, int64_t offset, int whence, bool succeeded);
/* Ends a call that is not recorded, but that moves the buffer's pointers. */
void stream_end_quietly(struct stream_call *current);

/* A wrapper that moves data through `file`. `size` is as for stream_begin; `asked` and `moved` may
 * depend on `result`. */
#define STREAM_TRANSFERS(type, symbol, name, parameters, arguments, file, locks, mode, size,       \
                         asked, moved)                                                             \
    WRAPPER(type, symbol, name, FILE_IO, parameters)                                               \
    {                                                                                              \
        struct stream_call current;                                                                \
        __typeof__(type) result;                                                                   \
                                                                                                   \
        if (stream_is_ignored(file) ||                                                             \
            !stream_begin(&current, THIS_CALL(symbol), file, locks, mode, size))                   \
            return CALL_REAL(symbol, arguments);                                                   \
        result = CALL_REAL(symbol, arguments);                                                     \
        stream_end_transfer(&current, mode, asked, moved);                                         \
        return result;                                                                             \
    }

#endif
