/* The wrappers of the POSIX calls that read, write, seek and synchronise. Each records its entry
 * before the real call runs, so that a run that hangs or dies in the call shows it. */
#include "io/descriptors.h"
#include "io/metadata_call.h"
#include "io/site.h"

#include <sys/uio.h>
#include <unistd.h>

/* A call on a descriptor that is in progress. It is recorded if `thread` is not NULL. */
struct posix_access {
    struct io_call call;
    struct tprof_thread *thread;
    uint32_t handle;
};

ALWAYS_INLINE struct posix_access access_begin(struct io_call call, int fd)
{
    struct posix_access access = {call, NULL, descriptor_handle(fd, IO_POSIX)};

    if (access.handle != IO_NO_HANDLE)
        access.thread = io_enter(&access.call);
    return access;
}

/* The kernel has checked the vector only if the call succeeded. */
static uint64_t vector_bytes(const struct iovec *vector, int count, ssize_t result)
{
    uint64_t bytes = 0;

    for (int i = 0; result >= 0 && i < count; i++)
        bytes += vector[i].iov_len;
    return bytes;
}

/* A wrapper whose `result` is the number of bytes moved; `asked` may depend on it. */
#define TRANSFERS(type, symbol, name, mode, parameters, arguments, asked)                          \
    WRAPPER(type, symbol, name, FILE_IO, parameters)                                               \
    {                                                                                              \
        struct posix_access access = access_begin(THIS_CALL(symbol), fd);                          \
        type result = CALL_REAL(symbol, arguments);                                                \
                                                                                                   \
        if (access.thread != NULL) {                                                               \
            descriptor_note_use(fd);                                                               \
            io_record_transfer(access.thread, access.handle, mode, asked, io_bytes(result));       \
            io_leave(access.thread, &access.call);                                                 \
        }                                                                                          \
        return result;                                                                             \
    }

#define POSITIONED(verb, mode, bits)                                                               \
    TRANSFERS(ssize_t, p##verb##bits, p##verb, mode,                                               \
              (int fd, const void *data, size_t size, off##bits##_t at), (fd, data, size, at),     \
              size)                                                                                \
    TRANSFERS(ssize_t, p##verb##v##bits, p##verb##v, mode,                                         \
              (int fd, const struct iovec *vector, int count, off##bits##_t at),                   \
              (fd, vector, count, at), vector_bytes(vector, count, result))

#define TRANSFER_FAMILY(verb, mode)                                                                \
    TRANSFERS(ssize_t, verb, verb, mode, (int fd, const void *data, size_t size),                  \
              (fd, data, size), size)                                                              \
    TRANSFERS(ssize_t, verb##v, verb##v, mode, (int fd, const struct iovec *vector, int count),    \
              (fd, vector, count), vector_bytes(vector, count, result))                            \
    TRANSFERS(ssize_t, p##verb##v2, p##verb##v2, mode,                                             \
              (int fd, const struct iovec *vector, int count, off_t at, int flags),                \
              (fd, vector, count, at, flags), vector_bytes(vector, count, result))                 \
    TRANSFERS(ssize_t, p##verb##v64v2, p##verb##v2, mode,                                          \
              (int fd, const struct iovec *vector, int count, off64_t at, int flags),              \
              (fd, vector, count, at, flags), vector_bytes(vector, count, result))                 \
    POSITIONED(verb, mode, )                                                                       \
    POSITIONED(verb, mode, 64)

TRANSFER_FAMILY(read, IO_READ)
TRANSFER_FAMILY(write, IO_WRITE)

TRANSFERS(ssize_t, __read_chk, read, IO_READ, (int fd, void *data, size_t size, size_t room),
          (fd, data, size, room), size)
TRANSFERS(ssize_t, __pread_chk, pread, IO_READ,
          (int fd, void *data, size_t size, off_t at, size_t room), (fd, data, size, at, room),
          size)
TRANSFERS(ssize_t, __pread64_chk, pread, IO_READ,
          (int fd, void *data, size_t size, off64_t at, size_t room), (fd, data, size, at, room),
          size)

/* A folder has no handle, so its flush is recorded as a metadata call. */
#define FLUSHES(symbol, parameters, arguments)                                                     \
    WRAPPER(int, symbol, symbol, FILE_IO, parameters)                                              \
    {                                                                                              \
        if (site_is_aio_helper(__builtin_return_address(0)))                                       \
            return CALL_REAL(symbol, arguments);                                                   \
                                                                                                   \
        struct posix_access access = access_begin(THIS_CALL(symbol), fd);                          \
        struct tprof_thread *on_folder = access.handle == IO_NO_HANDLE                             \
                                             ? metadata_begin(&access.call, descriptor_state(fd))  \
                                             : NULL;                                               \
        int result = CALL_REAL(symbol, arguments);                                                 \
                                                                                                   \
        metadata_end(on_folder, &access.call, error_of(result));                                   \
        if (access.thread != NULL) {                                                               \
            io_record_transfer(access.thread, access.handle, IO_FLUSH, 0, io_bytes(result));       \
            io_leave(access.thread, &access.call);                                                 \
        }                                                                                          \
        return result;                                                                             \
    }

FLUSHES(fsync, (int fd), (fd))
FLUSHES(fdatasync, (int fd), (fd))
FLUSHES(syncfs, (int fd), (fd))
FLUSHES(sync_file_range, (int fd, off64_t at, off64_t size, unsigned flags), (fd, at, size, flags))

/* sync takes no descriptor, so it is recorded as a call without a file. */
WRAPPER(void, sync, sync, FILE_IO, (void))
{
    struct io_call call = THIS_CALL(sync);
    struct tprof_thread *thread = tprof_collects(TPROF_COLLECT_IO) ? io_enter(&call) : NULL;

    REAL(sync)();
    if (thread != NULL)
        io_leave(thread, &call);
}

#define SEEKS(bits)                                                                                \
    WRAPPER(off##bits##_t, lseek##bits, lseek, FILE_IO_METADATA,                                   \
            (int fd, off##bits##_t offset, int whence))                                            \
    {                                                                                              \
        struct posix_access access = access_begin(THIS_CALL(lseek##bits), fd);                     \
        off##bits##_t result = REAL(lseek##bits)(fd, offset, whence);                              \
                                                                                                   \
        if (access.thread != NULL) {                                                               \
            io_record_seek(access.thread, access.handle, offset, whence, result);                  \
            io_leave(access.thread, &access.call);                                                 \
        }                                                                                          \
        return result;                                                                             \
    }

SEEKS()
SEEKS(64)

/* A copy inside the kernel is recorded as a write and a read, for those of its ends that are disk
 * files. The bytes moved also stand for the bytes asked for, because callers often ask for "all the
 * rest". */
static void record_copy(const struct io_call *call, int from, int to, ssize_t result)
{
    uint32_t source = descriptor_handle(from, IO_POSIX), target = descriptor_handle(to, IO_POSIX);
    struct tprof_thread *thread;

    if (result < 0 || (source == IO_NO_HANDLE && target == IO_NO_HANDLE))
        return;
    thread = io_enter_late(call);
    if (thread == NULL)
        return;
    if (target != IO_NO_HANDLE) {
        descriptor_note_use(to);
        io_record_transfer(thread, target, IO_WRITE, result, result);
    }
    if (source != IO_NO_HANDLE) {
        descriptor_note_use(from);
        io_record_transfer(thread, source, IO_READ, result, result);
    }
    io_leave(thread, call);
}

#define COPIES(symbol, name, parameters, arguments)                                                \
    WRAPPER(ssize_t, symbol, name, FILE_IO, parameters)                                            \
    {                                                                                              \
        struct io_call call = TIMED_CALL(symbol);                                                  \
        ssize_t result = CALL_REAL(symbol, arguments);                                             \
                                                                                                   \
        record_copy(&call, from, to, result);                                                      \
        return result;                                                                             \
    }

COPIES(sendfile, sendfile, (int to, int from, off_t *at, size_t size), (to, from, at, size))
COPIES(sendfile64, sendfile, (int to, int from, off64_t *at, size_t size), (to, from, at, size))
COPIES(copy_file_range, copy_file_range,
       (int from, off64_t *from_at, int to, off64_t *to_at, size_t size, unsigned flags),
       (from, from_at, to, to_at, size, flags))
COPIES(splice, splice,
       (int from, off64_t *from_at, int to, off64_t *to_at, size_t size, unsigned flags),
       (from, from_at, to, to_at, size, flags))
