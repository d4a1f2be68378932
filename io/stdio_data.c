/* The wrappers of the stdio calls that move characters, lines and blocks. */
#include "io/stream_call.h"

#include <errno.h>
#include <string.h>

#define LOCKED true
#define UNLOCKED false

/* Characters. A call that can be added to a batch is carried out here, just as <stdio.h> inlines
 * it, because calling libc as well would double its cost. */

ALWAYS_INLINE int move_char(struct stdio_stream *stream, const struct io_call *call, FILE *file,
                            enum io_mode mode, int character)
{
    bool has_room = mode == IO_READ ? file->_IO_read_ptr < file->_IO_read_end
                                    : file->_IO_write_ptr < file->_IO_write_end;

    if (!has_room || !stream_add_to_batch(stream, call, 1))
        return EOF;
    if (mode == IO_READ)
        return (unsigned char)*file->_IO_read_ptr++;
    return (unsigned char)(*file->_IO_write_ptr++ = (char)character);
}

/* Defines a wrapper as three functions, each of which may tail-call a later one. The first serves a
 * stream that needs no lock, and so needs no stack frame. The second takes the lock. The third
 * calls libc, for a call that no batch takes. */
#define MOVES_CHAR(symbol, name, parameters, arguments, file_, locks, mode, character_)            \
    static int locked_##symbol(FILE *file, int character, const void *site);                       \
    static int unbatched_##symbol(FILE *file, int character, const void *site);                    \
    WRAPPER(int, symbol, name, FILE_IO, parameters)                                                \
    {                                                                                              \
        struct io_call call = THIS_CALL(symbol);                                                   \
        struct stdio_stream *stream = stream_find_low(file_);                                      \
        int result;                                                                                \
                                                                                                   \
        if (stream == NULL || ((locks) && stream_needs_lock(file_)))                               \
            return locked_##symbol(file_, character_, call.site);                                  \
        result = move_char(stream, &call, file_, mode, character_);                                \
        return result != EOF ? result : unbatched_##symbol(file_, character_, call.site);          \
    }                                                                                              \
    __attribute__((noinline)) static int locked_##symbol(FILE *file, int character,                \
                                                         const void *site)                         \
    {                                                                                              \
        struct io_call call = {&function_##symbol, site, 0};                                       \
        struct stdio_stream *stream = stream_find(file);                                           \
        int result = EOF;                                                                          \
                                                                                                   \
        if (stream == NULL && stream_is_ignored(file))                                             \
            return CALL_REAL(symbol, arguments);                                                   \
        if (stream != NULL && (locks)) {                                                           \
            flockfile(file);                                                                       \
            result = move_char(stream, &call, file, mode, character);                              \
            funlockfile(file);                                                                     \
        }                                                                                          \
        return result != EOF ? result : unbatched_##symbol(file, character, site);                 \
    }                                                                                              \
    __attribute__((noinline)) static int unbatched_##symbol(FILE *file, int character,             \
                                                            const void *site)                      \
    {                                                                                              \
        struct io_call call = {&function_##symbol, site, 0};                                       \
        struct stream_call current;                                                                \
        bool is_disk = stream_begin(&current, call, file, locks, mode, 1);                         \
        int result = CALL_REAL(symbol, arguments);                                                 \
                                                                                                   \
        (void)character;                                                                           \
        if (is_disk)                                                                               \
            stream_end_transfer(&current, mode, 1, result != EOF);                                 \
        return result;                                                                             \
    }

#define PUTS_CHAR(symbol, name, locks)                                                             \
    MOVES_CHAR(symbol, name, (int character, FILE *file), (character, file), file, locks,          \
               IO_WRITE, character)
#define GETS_CHAR(symbol, name, locks)                                                             \
    MOVES_CHAR(symbol, name, (FILE * file), (file), file, locks, IO_READ, 0)

PUTS_CHAR(fputc, fputc, LOCKED)
PUTS_CHAR(putc, putc, LOCKED)
PUTS_CHAR(_IO_putc, putc, LOCKED)
PUTS_CHAR(fputc_unlocked, putc_unlocked, UNLOCKED)
PUTS_CHAR(putc_unlocked, putc_unlocked, UNLOCKED)
MOVES_CHAR(putchar, putchar, (int character), (character), stdout, LOCKED, IO_WRITE, character)
MOVES_CHAR(putchar_unlocked, putc_unlocked, (int character), (character), stdout, UNLOCKED,
           IO_WRITE, character)
GETS_CHAR(fgetc, fgetc, LOCKED)
GETS_CHAR(getc, getc, LOCKED)
GETS_CHAR(_IO_getc, getc, LOCKED)
GETS_CHAR(fgetc_unlocked, getc_unlocked, UNLOCKED)
GETS_CHAR(getc_unlocked, getc_unlocked, UNLOCKED)
MOVES_CHAR(getchar, getchar, (void), (), stdin, LOCKED, IO_READ, 0)
MOVES_CHAR(getchar_unlocked, getc_unlocked, (void), (), stdin, UNLOCKED, IO_READ, 0)

/* The inlined putc_unlocked and getc_unlocked call these when the buffer is full or empty. */
STREAM_TRANSFERS(int, __overflow, putc_unlocked, (FILE * file, int character), (file, character),
                 file, UNLOCKED, IO_WRITE, UNKNOWN_SIZE, character != EOF,
                 character != EOF && result != EOF)
STREAM_TRANSFERS(int, __uflow, getc_unlocked, (FILE * file), (file), file, UNLOCKED, IO_READ,
                 UNKNOWN_SIZE, 1, result != EOF)

/* Lines and blocks. `suffix` is empty or _unlocked. */

#define LINE_LENGTH (result != NULL ? strlen(result) : 0)

#define DATA_FAMILY(suffix, locks)                                                                 \
    STREAM_TRANSFERS(size_t, fwrite##suffix, fwrite##suffix,                                       \
                     (const void *data, size_t size, size_t count, FILE *file),                    \
                     (data, size, count, file), file, locks, IO_WRITE, (size * count),             \
                     (size * count), (size * result))                                              \
    STREAM_TRANSFERS(size_t, fread##suffix, fread##suffix,                                         \
                     (void *data, size_t size, size_t count, FILE *file),                          \
                     (data, size, count, file), file, locks, IO_READ, (size * count),              \
                     (size * count), (size * result))                                              \
    STREAM_TRANSFERS(size_t, __fread##suffix##_chk, fread##suffix,                                 \
                     (void *data, size_t room, size_t size, size_t count, FILE *file),             \
                     (data, room, size, count, file), file, locks, IO_READ, (size * count),        \
                     (size * count), (size * result))                                              \
    STREAM_TRANSFERS(int, fputs##suffix, fputs##suffix, (const char *text, FILE *file),            \
                     (text, file), file, locks, IO_WRITE, strlen(text), current.size,              \
                     result != EOF ? current.size : IO_FAILED)                                     \
    STREAM_TRANSFERS(char *, fgets##suffix, fgets##suffix, (char *line, int size, FILE *file),     \
                     (line, size, file), file, locks, IO_READ, (size_t)size, LINE_LENGTH,          \
                     LINE_LENGTH)                                                                  \
    STREAM_TRANSFERS(char *, __fgets##suffix##_chk, fgets##suffix,                                 \
                     (char *line, size_t room, int size, FILE *file), (line, room, size, file),    \
                     file, locks, IO_READ, (size_t)size, LINE_LENGTH, LINE_LENGTH)

DATA_FAMILY(, LOCKED)
DATA_FAMILY(_unlocked, UNLOCKED)

STREAM_TRANSFERS(int, puts, puts, (const char *text), (text), stdout, LOCKED, IO_WRITE,
                 strlen(text) + 1, current.size, result != EOF ? current.size : IO_FAILED)

/* getw gives EOF for a word of that value too, so the stream's flags say whether it has failed. */
STREAM_TRANSFERS(int, getw, getw, (FILE * file), (file), file, LOCKED, IO_READ, sizeof(int),
                 sizeof(int),
                 result != EOF || !(feof_unlocked(file) || ferror_unlocked(file)) ? sizeof(int) : 0)
STREAM_TRANSFERS(int, putw, putw, (int word, FILE *file), (word, file), file, LOCKED, IO_WRITE,
                 sizeof(int), sizeof(int), result == 0 ? sizeof(int) : IO_FAILED)

static size_t message_length(const char *prefix, int error)
{
    char unknown[64];
    size_t length = strlen(strerror_r(error, unknown, sizeof unknown)) + strlen("\n");

    return prefix != NULL && *prefix != '\0' ? strlen(prefix) + strlen(": ") + length : length;
}

WRAPPER(void, perror, perror, FILE_IO, (const char *prefix))
{
    struct stream_call current;
    int error = errno;
    bool is_disk = !stream_is_ignored(stderr) && stream_begin(&current, THIS_CALL(perror), stderr,
                                                              LOCKED, IO_WRITE, UNKNOWN_SIZE);
    size_t length = is_disk ? message_length(prefix, error) : 0;

    errno = error;
    REAL(perror)(prefix);
    if (is_disk)
        stream_end_transfer(&current, IO_WRITE, length, length);
}

#define GETS_LINE(symbol, name, parameters, arguments)                                             \
    STREAM_TRANSFERS(ssize_t, symbol, name, parameters, arguments, file, LOCKED, IO_READ,          \
                     UNKNOWN_SIZE, result > 0 ? result : 0, result > 0 ? result : 0)

GETS_LINE(getline, getline, (char **line, size_t *room, FILE *file), (line, room, file))
GETS_LINE(getdelim, getdelim, (char **line, size_t *room, int end, FILE *file),
          (line, room, end, file))
/* With optimisation, <stdio.h> turns getline into this. */
GETS_LINE(__getdelim, getline, (char **line, size_t *room, int end, FILE *file),
          (line, room, end, file))
