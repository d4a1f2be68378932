#include "tools/convert/process/stream_reader.h"

#include "common/format/core.h"
#include "common/format/layout.h"
#include "common/format/pack.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define WINDOW_WORDS ((size_t)2048)
#define PACKED_BYTES ((size_t)64 * 1024)
#define MAX_BUFFER_WORDS ((size_t)1 << 20)

static int open_in(const char *folder, const char *name)
{
    char *path = xasprintf("%s/%s", folder, name);
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

    free(path);
    return fd;
}

static enum header_status read_header(const char *folder, struct spool_process *header)
{
    int fd = open_in(folder, SPOOL_HEADER);

    *header = (struct spool_process){0};
    if (fd < 0)
        return HEADER_ABSENT;

    ssize_t size = read(fd, header, sizeof *header);

    close(fd);
    if (header->magic == 0)
        return HEADER_ABSENT;
    if (header->magic == SPOOL_MAGIC && header->version > SPOOL_VERSION)
        return HEADER_NEWER;
    if (size != sizeof *header || header->magic != SPOOL_MAGIC || header->version == 0 ||
        header->state > SPOOL_DIED || header->stop >= SPOOL_STOPS)
        return HEADER_DAMAGED;
    header->identity.host[sizeof header->identity.host - 1] = '\0';
    header->identity.boot[sizeof header->identity.boot - 1] = '\0';
    header->local_folder[sizeof header->local_folder - 1] = '\0';
    if (header->rank >= header->world_size || header->world_size > SPOOL_MAX_RANKS ||
        header->world_check != ~(uint64_t)header->world_size) {
        header->rank = SPOOL_NO_RANK;
        header->world_size = 0;
    }
    return HEADER_GOOD;
}

enum header_status spool_files_header(const char *folder, struct spool_process *header,
                                      bool *is_stranded)
{
    enum header_status status = read_header(folder, header);
    struct spool_process local;

    *is_stranded = false;
    if (status != HEADER_GOOD || header->local_folder[0] == '\0')
        return status;
    if (read_header(header->local_folder, &local) == HEADER_GOOD &&
        memcmp(&local.identity, &header->identity, sizeof local.identity) == 0 &&
        strcmp(local.local_folder, header->local_folder) == 0) {
        *header = local;
    } else {
        *is_stranded = true;
        header->local_folder[0] = '\0';
    }
    return status;
}

static const char *buffer_folder(const char *folder, const struct spool_process *header)
{
    return header->local_folder[0] != '\0' ? header->local_folder : folder;
}

static void list_streams(stream_array *streams, const char *folder, const char *suffix)
{
    DIR *directory = opendir(folder);
    const struct dirent *entry;

    while (directory != NULL && (entry = readdir(directory)) != NULL) {
        char *rest;
        unsigned long number = strtoul(entry->d_name, &rest, 10);

        if (rest != entry->d_name && strcmp(rest, suffix) == 0 && number < SPOOL_MAX_STREAMS)
            *ARRAY_ADD(*streams) = (uint32_t)number;
    }
    if (directory != NULL)
        closedir(directory);
}

static int by_number(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

stream_array spool_files_streams(const char *folder, const struct spool_process *header)
{
    stream_array streams = {0};
    size_t distinct = 1;

    *ARRAY_ADD(streams) = 0;
    /* Buffers first: a stream that closes meanwhile has its spool before it loses its buffer. */
    list_streams(&streams, buffer_folder(folder, header), ".buffer");
    list_streams(&streams, folder, ".spool");
    qsort(streams.items, streams.count, sizeof *streams.items, by_number);
    for (size_t i = 1; i < streams.count; i++)
        if (streams.items[i] != streams.items[distinct - 1])
            streams.items[distinct++] = streams.items[i];
    streams.count = distinct;
    return streams;
}

static int open_stream_file(const char *folder, uint32_t stream, const char *suffix)
{
    char *name = xasprintf("%" PRIu32 ".%s", stream, suffix);
    int fd = open_in(folder, name);

    free(name);
    return fd;
}

static bool read_stream_header(int fd, struct spool_stream *header)
{
    if (fd < 0 || pread(fd, header, sizeof *header, 0) != sizeof *header)
        return false;
    header->name[sizeof header->name - 2] = header->name[sizeof header->name - 1] = '\0';
    return header->magic == SPOOL_MAGIC && header->version == SPOOL_VERSION &&
           header->kind < SPOOL_STREAM_KINDS && header->spooled <= header->written &&
           header->written - header->spooled <= MAX_BUFFER_WORDS;
}

/* If the writer has emptied its buffer meanwhile, those words are in the spool by now. */
static bool read_buffer(struct stream_reader *reader, int fd)
{
    struct spool_stream after;

    if (!read_stream_header(fd, &reader->header))
        return false;

    size_t words = reader->header.written - reader->header.spooled;

    reader->tail = xcalloc(words, sizeof(uint64_t));

    ssize_t size = pread(fd, reader->tail, words * sizeof(uint64_t), sizeof after);

    reader->tail_words = size > 0 ? (size_t)size / sizeof(uint64_t) : 0;
    reader->is_cut = reader->tail_words < words;
    if (!read_stream_header(fd, &after) || after.begin_time != reader->header.begin_time) {
        /* The thread has ended, and its buffer serves another. */
        *reader = (struct stream_reader){.tail = reader->tail};
        return false;
    }
    if (after.spooled > reader->header.spooled) {
        reader->header.spooled = reader->header.written = after.spooled;
        reader->tail_words = 0;
    }
    return true;
}

bool stream_reader_open(struct stream_reader *reader, const char *folder,
                        const struct spool_process *header, uint32_t stream)
{
    int buffer = open_stream_file(buffer_folder(folder, header), stream, "buffer");

    *reader = (struct stream_reader){0};

    bool has_header = read_buffer(reader, buffer);

    if (buffer >= 0)
        close(buffer);
    reader->spool = open_stream_file(folder, stream, "spool");
    if (!has_header && !read_stream_header(reader->spool, &reader->header)) {
        stream_reader_close(reader);
        return false;
    }
    reader->is_cut |= !has_header && buffer >= 0 && reader->header.end_time == 0;
    lseek(reader->spool, sizeof reader->header, SEEK_SET);
    reader->packed = xreallocarray(NULL, PACKED_BYTES, 1);
    reader->next = reader->end = reader->window = xcalloc(WINDOW_WORDS, sizeof(uint64_t));
    return true;
}

static bool read_packed(struct stream_reader *reader)
{
    size_t held = reader->packed_end - reader->packed_start;

    memmove(reader->packed, reader->packed + reader->packed_start, held);

    ssize_t size = read(reader->spool, reader->packed + held, PACKED_BYTES - held);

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

static size_t read_tail(struct stream_reader *reader, uint64_t *into, size_t room)
{
    size_t words = reader->tail_words < room ? reader->tail_words : room;

    if (words == 0)
        return 0;
    reader->tail_words -= words;
    memcpy(into, reader->tail, words * sizeof *into);
    memmove(reader->tail, reader->tail + words, reader->tail_words * sizeof *into);
    return words;
}

bool stream_reader_refill(struct stream_reader *reader, size_t words)
{
    size_t held = (size_t)(reader->end - reader->next), more = 1;

    reader->next = memmove(reader->window, reader->next, held * sizeof(uint64_t));
    for (; held < words && more > 0; held += more) {
        bool is_in_spool = reader->spool_read < reader->header.spooled;

        more = (is_in_spool ? read_spool : read_tail)(reader, reader->window + held,
                                                      WINDOW_WORDS - held);
        reader->is_cut |= is_in_spool && more == 0;
    }
    reader->end = reader->window + held;
    return held >= words;
}

void stream_reader_close(struct stream_reader *reader)
{
    if (reader->spool >= 0)
        close(reader->spool);
    free(reader->packed);
    free(reader->window);
    free(reader->tail);
}

static void delete_stream(const char *folder, const char *buffers, uint32_t stream)
{
    char *spool = xasprintf("%s/%" PRIu32 ".spool", folder, stream);
    char *buffer = xasprintf("%s/%" PRIu32 ".buffer", buffers, stream);

    unlink(spool);
    unlink(buffer);
    free(spool);
    free(buffer);
}

void spool_files_delete(const char *folder, const struct spool_process *header)
{
    stream_array streams = spool_files_streams(folder, header);
    const char *buffers = buffer_folder(folder, header);

    *ARRAY_ADD(streams) = SPOOL_DEFINITIONS_STREAM;
    for (size_t i = 0; i < streams.count; i++)
        delete_stream(folder, buffers, streams.items[i]);
    free(streams.items);
    for (int spare = 0; spare < SPOOL_MAX_SPARES; spare++) {
        char *path = xasprintf("%s/" SPOOL_SPARE "%d", buffers, spare);

        unlink(path);
        free(path);
    }
    if (buffers != folder) {
        char *path = xasprintf("%s/" SPOOL_HEADER, buffers);

        unlink(path);
        rmdir(buffers);
        free(path);
    }
}
