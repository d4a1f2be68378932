/* The wrappers of the stdio calls that open, position, flush and close a stream. A stream and its
 * descriptor share one handle. So a C++ stream, which opens through stdio and then writes through
 * the descriptor, also has a single handle. */
#include "io/handles.h"
#include "io/stream_call.h"

#include <fcntl.h>
#include <string.h>

static int flags_of(const char *mode)
{
    size_t length = strcspn(mode, ",");
    int flags = mode[0] == 'r' ? O_RDONLY : O_WRONLY | O_CREAT;

    flags |= mode[0] == 'w' ? O_TRUNC : mode[0] == 'a' ? O_APPEND : 0;
    if (memchr(mode, '+', length) != NULL)
        flags = (flags & ~O_ACCMODE) | O_RDWR;
    flags |= memchr(mode, 'x', length) != NULL ? O_EXCL : 0;
    return flags | (memchr(mode, 'e', length) != NULL ? O_CLOEXEC : 0);
}

/* A wrapper that returns a stream for `path`. `replaced` is evaluated before the call. */
#define OPENS(symbol, name, parameters, arguments, path, mode, replaced)                           \
    WRAPPER(FILE *, symbol, name, FILE_IO_METADATA, parameters)                                    \
    {                                                                                              \
        struct io_call call = TIMED_CALL(symbol);                                                  \
        uint32_t closed = replaced;                                                                \
        FILE *opened = CALL_PENDING(call, symbol, arguments);                                      \
        int fd = opened != NULL ? stream_descriptor(opened) : -1;                                  \
                                                                                                   \
        handle_opened(&call,                                                                       \
                      (struct open_result){fd, AT_FDCWD, path, flags_of(mode), IO_STDIO, closed}); \
        if (opened != NULL)                                                                        \
            stream_opened(opened);                                                                 \
        return opened;                                                                             \
    }

#define OPEN_FAMILY(bits)                                                                          \
    OPENS(fopen##bits, fopen, (const char *path, const char *mode), (path, mode), path, mode,      \
          IO_NO_HANDLE)                                                                            \
    OPENS(freopen##bits, freopen, (const char *path, const char *mode, FILE *file),                \
          (path, mode, file), path, mode, handle_take(stream_descriptor(file)))                    \
    OPENS(tmpfile##bits, tmpfile, (void), (), NULL, "w+x", IO_NO_HANDLE)

OPEN_FAMILY()
OPEN_FAMILY(64)

WRAPPER(int, fclose, fclose, FILE_IO_METADATA, (FILE * file))
{
    struct closing closing = closing_begin(THIS_CALL(fclose), stream_descriptor(file));
    int result = REAL(fclose)(file);

    closing_end(&closing);
    return result;
}

/* glibc's fcloseall flushes all streams and makes them unbuffered, but closes none. The recorder
 * calls it at exit, so it is not shown as a call of the program's. */
WRAPPER(int, fcloseall, fcloseall, FILE_IO_METADATA, (void))
{
    streams_record_batches();
    streams_report_wide();
    return REAL(fcloseall)();
}

static bool has_output(const FILE *file)
{
    return file->_IO_write_ptr > file->_IO_write_base;
}

static int flush(struct io_call call, FILE *file, bool locks)
{
    int (*real)(FILE *) = io_real(call.function);
    struct stream_call current;
    int result;

    if (file == NULL) {
        streams_record_batches();
        call.start = tprof_now();
        result = real(NULL);
        streams_flushed(&call);
        return result;
    }
    /* Shells flush their streams all the time, so an empty flush of an unused stream is not
     * recorded. */
    if ((stream_find(file) == NULL && !has_output(file)) ||
        !stream_begin(&current, call, file, locks, IO_FLUSH, has_output(file) ? UNKNOWN_SIZE : 0))
        return real(file);
    result = real(file);
    stream_end_transfer(&current, IO_FLUSH, 0, io_bytes(result));
    return result;
}

WRAPPER(int, fflush, fflush, FILE_IO, (FILE * file))
{
    return flush(THIS_CALL(fflush), file, true);
}

WRAPPER(int, fflush_unlocked, fflush_unlocked, FILE_IO, (FILE * file))
{
    return flush(THIS_CALL(fflush_unlocked), file, false);
}

#define SEEKS(symbol, name, parameters, arguments, offset, whence)                                 \
    WRAPPER(int, symbol, name, FILE_IO_METADATA, parameters)                                       \
    {                                                                                              \
        struct stream_call current;                                                                \
        int result;                                                                                \
                                                                                                   \
        if (!stream_begin(&current, THIS_CALL(symbol), file, true, IO_FLUSH, UNKNOWN_SIZE))        \
            return CALL_REAL(symbol, arguments);                                                   \
        result = CALL_REAL(symbol, arguments);                                                     \
        stream_end_seek(&current, offset, whence, result == 0);                                    \
        return result;                                                                             \
    }

SEEKS(fseek, fseek, (FILE * file, long by, int from), (file, by, from), by, from)
SEEKS(fseeko, fseeko, (FILE * file, off_t by, int from), (file, by, from), by, from)
SEEKS(fseeko64, fseeko, (FILE * file, off64_t by, int from), (file, by, from), by, from)
SEEKS(fsetpos, fsetpos, (FILE * file, const fpos_t *to), (file, to), to->__pos, SEEK_SET)
SEEKS(fsetpos64, fsetpos, (FILE * file, const fpos64_t *to), (file, to), to->__pos, SEEK_SET)

WRAPPER(void, rewind, rewind, FILE_IO_METADATA, (FILE * file))
{
    struct stream_call current;
    bool is_disk = stream_begin(&current, THIS_CALL(rewind), file, true, IO_FLUSH, UNKNOWN_SIZE);

    REAL(rewind)(file);
    if (is_disk)
        stream_end_seek(&current, 0, SEEK_SET, true);
}

/* setvbuf empties the buffer, so the stream's batches are recorded. An unused stream has none. */
WRAPPER(int, setvbuf, setvbuf, FILE_IO_METADATA, (FILE * file, char *buffer, int mode, size_t size))
{
    struct stream_call current;
    bool is_used = stream_find(file) != NULL &&
                   stream_begin(&current, THIS_CALL(setvbuf), file, true, IO_FLUSH, UNKNOWN_SIZE);
    int result = REAL(setvbuf)(file, buffer, mode, size);

    if (is_used)
        stream_end_quietly(&current);
    return result;
}
