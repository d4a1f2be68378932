#include "tools/convert/process/stream_reader.h"

#include "common/format/pack.h"
#include "tools/convert/failure.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WINDOW_WORDS ((size_t)2048)
#define PACKED_BYTES ((size_t)64 * 1024)
#define MAX_BUFFER_WORDS ((size_t)1 << 20)

/* Passes on what a system call returned, and notes it if that is an error. */
static ssize_t checked(const struct stream_reader *reader, ssize_t outcome)
{
    if (outcome < 0)
        failure_note_errno("read the events in", reader->folder);
    return outcome;
}

static bool read_stream_header(const struct stream_reader *reader, int fd, off_t offset,
                               struct spool_stream *header)
{
    if (fd < 0 || checked(reader, pread(fd, header, sizeof *header, offset)) != sizeof *header)
        return false;
    header->name[sizeof header->name - 2] = header->name[sizeof header->name - 1] = '\0';
    return header->magic == SPOOL_MAGIC && header->version <= SPOOL_VERSION &&
           header->kind < SPOOL_STREAM_KINDS && header->spooled <= header->written &&
           header->written - header->spooled <= MAX_BUFFER_WORDS;
}

/* Copies the buffer, and then reads its header again to see whether the process changed it
 * meanwhile. */
static bool read_buffer(struct stream_reader *reader, struct buffer_file file)
{
    struct spool_stream after;

    if (!read_stream_header(reader, file.fd, file.offset, &reader->header))
        return false;

    size_t words = reader->header.written - reader->header.spooled;

    reader->buffered.items = reader->copy = xcalloc(words, sizeof(uint64_t));

    ssize_t size = checked(reader, pread(file.fd, reader->copy, words * sizeof(uint64_t),
                                         file.offset + (off_t)sizeof after));

    reader->buffered.count = size > 0 ? (size_t)size / sizeof(uint64_t) : 0;
    reader->is_cut = reader->buffered.count < words;
    if (!read_stream_header(reader, file.fd, file.offset, &after) ||
        after.begin_time != reader->header.begin_time) {
        /* The thread has ended, and another thread has taken over its buffer. */
        *reader = (struct stream_reader){.folder = reader->folder, .copy = reader->copy};
        return false;
    }
    if (after.spooled > reader->header.spooled) {
        /* The process has emptied the buffer, so those words are in the .spool file by now. */
        reader->header.spooled = reader->header.written = after.spooled;
        reader->buffered.count = 0;
    }
    return true;
}

/* The .spool file has all that the copy of a buffer has, and more, if it was written later. */
static void prefer_later_flush(struct stream_reader *reader)
{
    struct spool_stream flushed;

    if (read_stream_header(reader, reader->spool, 0, &flushed) &&
        (flushed.written > reader->header.written || flushed.end_time != 0)) {
        reader->header = flushed;
        reader->buffered.count = 0;
        reader->is_cut = false;
    }
}

bool stream_reader_open(struct stream_reader *reader, const struct spool_files *files,
                        uint32_t stream)
{
    struct buffer_file buffer = spool_files_open_buffer(files, stream);

    *reader = (struct stream_reader){.folder = files->folder};

    bool has_header = read_buffer(reader, buffer);
    bool needs_spool = !has_header || buffer.is_copy || reader->header.spooled > 0;

    if (buffer.fd >= 0)
        close(buffer.fd);
    reader->spool = needs_spool ? spool_files_open_spool(files, stream) : -1;
    if (!has_header && !read_stream_header(reader, reader->spool, 0, &reader->header)) {
        stream_reader_close(reader);
        return false;
    }
    if (has_header && buffer.is_copy)
        prefer_later_flush(reader);
    reader->is_cut |= !has_header && buffer.fd >= 0 && reader->header.end_time == 0;
    if (reader->spool >= 0)
        checked(reader, lseek(reader->spool, sizeof reader->header, SEEK_SET));
    reader->packed = xreallocarray(NULL, PACKED_BYTES, 1);
    reader->words.items = reader->window = xcalloc(WINDOW_WORDS, sizeof(uint64_t));
    return true;
}

static bool read_packed(struct stream_reader *reader)
{
    size_t held = reader->packed_end - reader->packed_start;

    memmove(reader->packed, reader->packed + reader->packed_start, held);

    ssize_t size =
        reader->spool < 0
            ? 0
            : checked(reader, read(reader->spool, reader->packed + held, PACKED_BYTES - held));

    reader->packed_start = 0;
    reader->packed_end = held + (size > 0 ? (size_t)size : 0);
    return size > 0;
}

static size_t read_spool(struct stream_reader *reader, uint64_t *into, size_t room)
{
    size_t total = 0, words = 0;

    while (room - total >= PACK_BLOCK && reader->spool_read < reader->header.spooled) {
        size_t size = unpack_block(reader->packed + reader->packed_start,
                                   reader->packed_end - reader->packed_start, into + total, &words);

        if (size == 0 && read_packed(reader))
            continue;
        if (size == 0)
            break;
        reader->packed_start += size;
        reader->spool_read += words;
        total += words;
    }
    return total;
}

static size_t read_buffered(struct stream_reader *reader, uint64_t *into, size_t room)
{
    struct words *left = &reader->buffered;
    size_t words = left->count < room ? left->count : room;

    if (words > 0) {
        memcpy(into, left->items, words * sizeof *into);
        *left = (struct words){left->items + words, left->count - words};
    }
    return words;
}

bool stream_reader_refill(struct stream_reader *reader)
{
    size_t held = reader->words.count;
    bool is_in_spool = reader->spool_read < reader->header.spooled;

    if (failure_is_noted())
        return false;
    reader->words.items = memmove(reader->window, reader->words.items, held * sizeof(uint64_t));
    reader->words.count += (is_in_spool ? read_spool : read_buffered)(reader, reader->window + held,
                                                                      WINDOW_WORDS - held);
    reader->is_cut |= is_in_spool && reader->words.count == held;
    return reader->words.count > held;
}

void stream_reader_close(struct stream_reader *reader)
{
    if (reader->spool >= 0)
        close(reader->spool);
    free(reader->packed);
    free(reader->window);
    free(reader->copy);
}
