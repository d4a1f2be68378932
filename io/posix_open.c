/* The wrappers of the POSIX calls that open, duplicate and close descriptors. */
#include "io/descriptors.h"
#include "io/handles.h"
#include "io/metadata_call.h"
#include "io/rings.h"

#include <fcntl.h>
#include <stdarg.h>
#include <sys/socket.h>
#include <unistd.h>

/* A wrapper that returns a new descriptor for `path`, which may be relative to `at`. */
#define OPENS_AT(symbol, name, parameters, arguments, at, path, flags)                             \
    WRAPPER(int, symbol, name, FILE_IO_METADATA, parameters)                                       \
    {                                                                                              \
        struct io_call call = TIMED_CALL(symbol);                                                  \
        int fd = CALL_PENDING(call, symbol, arguments);                                            \
                                                                                                   \
        handle_opened(&call, (struct open_result){fd, at, path, flags, IO_POSIX, IO_NO_HANDLE});   \
        return fd;                                                                                 \
    }

#define OPENS(symbol, name, parameters, arguments, path, flags)                                    \
    OPENS_AT(symbol, name, parameters, arguments, AT_FDCWD, path, flags)

/* The argument that follows `flags` only when they create a file. */
#define MODE_AFTER(flags)                                                                          \
    ({                                                                                             \
        va_list rest;                                                                              \
        mode_t mode = 0;                                                                           \
        va_start(rest, flags);                                                                     \
        if (((flags)&O_CREAT) != 0 || ((flags)&O_TMPFILE) == O_TMPFILE)                            \
            mode = va_arg(rest, mode_t);                                                           \
        va_end(rest);                                                                              \
        mode;                                                                                      \
    })

#define CREAT_FLAGS (O_WRONLY | O_CREAT | O_TRUNC)
#define TEMP_FLAGS (O_RDWR | O_CREAT | O_EXCL)

/* `bits` is empty or 64. The forms that end in _2 are those of _FORTIFY_SOURCE. */
#define OPEN_FAMILY(bits)                                                                          \
    OPENS(open##bits, open, (const char *path, int flags, ...), (path, flags, MODE_AFTER(flags)),  \
          path, flags)                                                                             \
    OPENS_AT(openat##bits, openat, (int at, const char *path, int flags, ...),                     \
             (at, path, flags, MODE_AFTER(flags)), at, path, flags)                                \
    OPENS(__open##bits##_2, open, (const char *path, int flags), (path, flags), path, flags)       \
    OPENS_AT(__openat##bits##_2, openat, (int at, const char *path, int flags), (at, path, flags), \
             at, path, flags)                                                                      \
    OPENS(creat##bits, creat, (const char *path, mode_t mode), (path, mode), path, CREAT_FLAGS)    \
    OPENS(mkstemp##bits, mkstemp, (char *path), (path), path, TEMP_FLAGS)                          \
    OPENS(mkstemps##bits, mkstemps, (char *path, int suffix), (path, suffix), path, TEMP_FLAGS)    \
    OPENS(mkostemp##bits, mkostemp, (char *path, int flags), (path, flags), path,                  \
          (flags & ~O_ACCMODE) | TEMP_FLAGS)                                                       \
    OPENS(mkostemps##bits, mkostemps, (char *path, int suffix, int flags), (path, suffix, flags),  \
          path, (flags & ~O_ACCMODE) | TEMP_FLAGS)

OPEN_FAMILY()
OPEN_FAMILY(64)

#define DUPLICATES(symbol, parameters, arguments, flags)                                           \
    WRAPPER(int, symbol, symbol, FILE_IO_METADATA, parameters)                                     \
    {                                                                                              \
        struct io_call call = TIMED_CALL(symbol);                                                  \
        int copy = CALL_REAL(symbol, arguments);                                                   \
                                                                                                   \
        handle_duplicated(&call, fd, copy, flags);                                                 \
        return copy;                                                                               \
    }

DUPLICATES(dup, (int fd), (fd), 0)
DUPLICATES(dup2, (int fd, int target), (fd, target), 0)
DUPLICATES(dup3, (int fd, int target, int flags), (fd, target, flags), flags)

static bool is_lock_command(int command)
{
    return command == F_GETLK || command == F_SETLK || command == F_SETLKW ||
           command == F_OFD_GETLK || command == F_OFD_SETLK || command == F_OFD_SETLKW;
}

static int control(struct io_call call, int fd, int command, va_list rest)
{
    int (*real)(int, int, ...) = io_real(call.function);
    /* The argument may be an int, a pointer or absent. It is passed on as one word, as libc does
     * too. */
    void *argument = va_arg(rest, void *);
    struct tprof_thread *thread = NULL;
    int result;

    if (command == F_DUPFD || command == F_DUPFD_CLOEXEC) {
        call.start = tprof_now();
        result = real(fd, command, argument);
        handle_duplicated(&call, fd, result, command == F_DUPFD ? 0 : O_CLOEXEC);
        return result;
    }
    if (is_lock_command(command))
        thread = metadata_begin(&call, descriptor_learn(fd, IO_POSIX));
    result = real(fd, command, argument);
    metadata_end(thread, &call, error_of(result));
    return result;
}

#define CONTROLS(symbol)                                                                           \
    WRAPPER(int, symbol, fcntl, FILE_IO_METADATA, (int fd, int command, ...))                      \
    {                                                                                              \
        va_list rest;                                                                              \
        int result;                                                                                \
                                                                                                   \
        va_start(rest, command);                                                                   \
        result = control(THIS_CALL(symbol), fd, command, rest);                                    \
        va_end(rest);                                                                              \
        return result;                                                                             \
    }

CONTROLS(fcntl)
CONTROLS(fcntl64)

static bool is_idle_file(int fd)
{
    return handle_of_state(descriptor_state(fd)) != IO_NO_HANDLE &&
           !LOAD_RELAXED(descriptor_find(fd)->is_used);
}

WRAPPER(int, close, close, FILE_IO_METADATA, (int fd))
{
    if (is_idle_file(fd) && !tprof_in_vfork_child())
        rings_look_at_idle_file();

    struct closing closing = closing_begin(THIS_CALL(close), fd);
    int result = REAL(close)(fd);

    closing_end(&closing);
    return result;
}

#if __GLIBC_PREREQ(2, 34)
WRAPPER(int, close_range, close_range, FILE_IO_METADATA, (unsigned first, unsigned last, int flags))
{
    if ((flags & CLOSE_RANGE_CLOEXEC) == 0)
        handle_take_range(first, last);
    return REAL(close_range)(first, last, flags);
}

WRAPPER(void, closefrom, closefrom, FILE_IO_METADATA, (int first))
{
    handle_take_range(first < 0 ? 0 : (unsigned)first, ~0U);
    REAL(closefrom)(first);
}
#endif

/* The calls below are never recorded. They are wrapped because they may get the number of a file
 * that a raw system call has closed, and the new descriptor must not be taken for that file. */

#define MAKES_ONE(symbol, parameters, arguments)                                                   \
    WRAPPER(int, symbol, symbol, WRAPPER, parameters)                                              \
    {                                                                                              \
        int fd = CALL_REAL(symbol, arguments);                                                     \
                                                                                                   \
        handle_take(fd);                                                                           \
        return fd;                                                                                 \
    }

#define MAKES_TWO(symbol, parameters, arguments)                                                   \
    WRAPPER(int, symbol, symbol, WRAPPER, parameters)                                              \
    {                                                                                              \
        int result = CALL_REAL(symbol, arguments);                                                 \
                                                                                                   \
        for (int end = 0; result == 0 && end < 2; end++)                                           \
            handle_take(ends[end]);                                                                \
        return result;                                                                             \
    }

MAKES_ONE(socket, (int domain, int type, int protocol), (domain, type, protocol))
MAKES_ONE(accept, (int listener, void *address, socklen_t *size), (listener, address, size))
MAKES_ONE(accept4, (int listener, void *address, socklen_t *size, int flags),
          (listener, address, size, flags))
MAKES_ONE(eventfd, (unsigned value, int flags), (value, flags))
MAKES_TWO(pipe, (int ends[2]), (ends))
MAKES_TWO(pipe2, (int ends[2], int flags), (ends, flags))
MAKES_TWO(socketpair, (int domain, int type, int protocol, int ends[2]),
          (domain, type, protocol, ends))
