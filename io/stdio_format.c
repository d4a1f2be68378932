/* The wrappers of the printf and scanf families. Each calls the libc function that takes a
 * va_list. */
#include "io/read_position.h"

#include <stdarg.h>

/* Stands for the `flag` of _FORTIFY_SOURCE in the forms that have none. */
#define UNFORTIFIED (-1)

/* Defines `symbol`, which is variadic, and `v_symbol`, which takes a va_list. `parameters` are
 * those before the format, each followed by a comma. `body` sees `call`, `format` and `rest`. */
#define FORMATS(symbol, v_symbol, name, parameters, body)                                          \
    WRAPPER(int, v_symbol, v##name, FILE_IO,                                                       \
            (UNPARENTHESIZE parameters const char *format, va_list rest))                          \
    {                                                                                              \
        struct io_call call = THIS_CALL(v_symbol);                                                 \
                                                                                                   \
        return body;                                                                               \
    }                                                                                              \
    WRAPPER(int, symbol, name, FILE_IO, (UNPARENTHESIZE parameters const char *format, ...))       \
    {                                                                                              \
        struct io_call call = THIS_CALL(symbol);                                                   \
        va_list rest;                                                                              \
        int result;                                                                                \
                                                                                                   \
        va_start(rest, format);                                                                    \
        result = body;                                                                             \
        va_end(rest);                                                                              \
        return result;                                                                             \
    }

static int print(struct io_call call, FILE *file, int flag, const char *format, va_list rest);
static int print_to_descriptor(struct io_call call, int fd, int flag, const char *format,
                               va_list rest);

FORMATS(fprintf, vfprintf, fprintf, (FILE * file, ), print(call, file, UNFORTIFIED, format, rest))
FORMATS(printf, vprintf, printf, (), print(call, stdout, UNFORTIFIED, format, rest))
FORMATS(dprintf, vdprintf, dprintf, (int fd, ),
        print_to_descriptor(call, fd, UNFORTIFIED, format, rest))
FORMATS(__fprintf_chk, __vfprintf_chk, fprintf, (FILE * file, int flag, ),
        print(call, file, flag, format, rest))
FORMATS(__printf_chk, __vprintf_chk, printf, (int flag, ), print(call, stdout, flag, format, rest))
FORMATS(__dprintf_chk, __vdprintf_chk, dprintf, (int fd, int flag, ),
        print_to_descriptor(call, fd, flag, format, rest))

static int print(struct io_call call, FILE *file, int flag, const char *format, va_list rest)
{
    struct stream_call current;
    bool is_disk = !stream_is_ignored(file) &&
                   stream_begin(&current, call, file, true, IO_WRITE, UNKNOWN_SIZE);
    int result = flag == UNFORTIFIED ? REAL(vfprintf)(file, format, rest)
                                     : REAL(__vfprintf_chk)(file, flag, format, rest);

    if (is_disk)
        stream_end_transfer(&current, IO_WRITE, result > 0 ? result : 0, io_bytes(result));
    return result;
}

static int print_to_descriptor(struct io_call call, int fd, int flag, const char *format,
                               va_list rest)
{
    uint32_t handle = descriptor_handle(fd, IO_POSIX);
    struct tprof_thread *thread = handle != IO_NO_HANDLE ? io_enter(&call) : NULL;
    int result = flag == UNFORTIFIED ? REAL(vdprintf)(fd, format, rest)
                                     : REAL(__vdprintf_chk)(fd, flag, format, rest);

    if (thread != NULL) {
        io_record_transfer(thread, handle, IO_WRITE, result > 0 ? result : 0, io_bytes(result));
        io_leave(thread, &call);
    }
    return result;
}

static int scan(struct io_call call, int (*real)(FILE *, const char *, va_list), FILE *file,
                const char *format, va_list rest)
{
    struct stream_call current;
    struct read_position mark;
    uint64_t bytes;
    int result;

    if (stream_is_ignored(file) || !stream_begin(&current, call, file, true, IO_READ, UNKNOWN_SIZE))
        return real(file, format, rest);
    mark = read_position_begin(&current);
    result = real(file, format, rest);
    bytes = read_position_end(&current, mark);
    stream_end_transfer(&current, IO_READ, bytes, bytes);
    return result;
}

/* The revisions of C differ in what a format means, so libc has a family for each. */
#define SCAN_FAMILY(prefix)                                                                        \
    FORMATS(prefix##fscanf, prefix##vfscanf, fscanf, (FILE * file, ),                              \
            scan(call, REAL(prefix##vfscanf), file, format, rest))                                 \
    FORMATS(prefix##scanf, prefix##vscanf, scanf, (),                                              \
            scan(call, REAL(prefix##vfscanf), stdin, format, rest))

SCAN_FAMILY()
SCAN_FAMILY(__isoc99_)
#if __GLIBC_PREREQ(2, 38)
SCAN_FAMILY(__isoc23_)
#endif
