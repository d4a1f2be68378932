#include "tools/convert/process/spool_files.h"

#include "common/base/sort.h"
#include "common/format/core.h"
#include "common/format/layout.h"
#include "common/format/piece.h"
#include "tools/convert/checked_files.h"
#include "tools/convert/failure.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static enum header_status read_header(const char *folder, struct spool_process_file *file)
{
    struct spool_process *header = &file->header;
    int fd = checked_open(folder, SPOOL_HEADER);

    *file = (struct spool_process_file){0};
    if (fd < 0)
        return HEADER_ABSENT;

    ssize_t size = read(fd, file, sizeof *file);

    if (size < 0)
        failure_note_errno("read the header in", folder);
    close(fd);
    if (header->magic == 0)
        return HEADER_ABSENT;
    if (header->magic == SPOOL_MAGIC && header->version > SPOOL_VERSION)
        return HEADER_NEWER;
    if (size < (ssize_t)sizeof *header || header->magic != SPOOL_MAGIC || header->version == 0 ||
        header->state > SPOOL_DIED || header->stop >= SPOOL_STOPS)
        return HEADER_DAMAGED;
    if (size < (ssize_t)offsetof(struct spool_process_file, pulse.rss))
        file->pulse = (struct spool_pulse){0};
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

/* The local folder is private, so another user's reader must do without it. */
static bool is_forbidden(const char *folder)
{
    return access(folder, X_OK) != 0 && errno == EACCES;
}

enum header_status spool_files_read(const char *folder, struct spool_process_file *file,
                                    bool *is_stranded)
{
    enum header_status status = read_header(folder, file);
    struct spool_process *header = &file->header;
    struct spool_process_file local;

    *is_stranded = false;
    if (status != HEADER_GOOD || header->local_folder[0] == '\0')
        return status;
    if (!is_forbidden(header->local_folder) &&
        read_header(header->local_folder, &local) == HEADER_GOOD &&
        memcmp(&local.header.identity, &header->identity, sizeof header->identity) == 0 &&
        strcmp(local.header.local_folder, header->local_folder) == 0) {
        *file = local;
    } else {
        *is_stranded = !file->pulse.has_saved_buffers;
        header->local_folder[0] = '\0';
    }
    return status;
}

enum header_status spool_files_header(const char *folder, struct spool_process *header,
                                      bool *is_stranded)
{
    struct spool_process_file file;
    enum header_status status = spool_files_read(folder, &file, is_stranded);

    *header = file.header;
    return status;
}

bool spool_files_are_private(const char *folder)
{
    struct spool_process_file file;

    return read_header(folder, &file) == HEADER_GOOD && is_forbidden(file.header.local_folder);
}

static const char *buffer_folder(const char *folder, const struct spool_process *header)
{
    return header->local_folder[0] != '\0' ? header->local_folder : folder;
}

static void list_streams(stream_array *streams, const char *folder, const char *suffix,
                         uint32_t least, uint32_t end)
{
    name_array names = checked_list(folder);

    EACH (name, names) {
        char *rest;
        unsigned long number = strtoul(*name, &rest, 10);

        if (rest != *name && strcmp(rest, suffix) == 0 && number >= least && number < end)
            *ARRAY_ADD(*streams) = (uint32_t)number;
    }
    names_free(&names);
}

static int by_number(const void *a, const void *b)
{
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

/* Returns `known`, and the streams from `least` up to `end` that have a file, in rising order. */
static stream_array find_streams(const char *folder, const struct spool_process *header,
                                 uint32_t known, uint32_t least, uint32_t end)
{
    stream_array streams = {0};
    size_t distinct = 1;

    *ARRAY_ADD(streams) = known;
    /* The buffers are listed first. A stream that closes meanwhile gets its .spool file before it
     * loses its buffer, so one of the two listings sees it. */
    list_streams(&streams, buffer_folder(folder, header), ".buffer", least, end);
    list_streams(&streams, folder, ".spool", least, end);
    SORT(streams, by_number);
    for (size_t i = 1; i < streams.count; i++)
        if (streams.items[i] != streams.items[distinct - 1])
            streams.items[distinct++] = streams.items[i];
    streams.count = distinct;
    return streams;
}

stream_array spool_files_streams(const char *folder, const struct spool_process *header)
{
    return find_streams(folder, header, 0, 0, SPOOL_MAX_STREAMS);
}

stream_array spool_files_definitions(const char *folder, const struct spool_process *header)
{
    return find_streams(folder, header, SPOOL_DEFINITIONS_STREAM, SPOOL_FIRST_RENEWED_STREAM,
                        SPOOL_DEFINITIONS_STREAM);
}

static int open_stream_file(const char *folder, uint32_t stream, const char *suffix)
{
    char *name = xasprintf("%" PRIu32 ".%s", stream, suffix);
    int fd = checked_open(folder, name);

    free(name);
    return fd;
}

int spool_files_open_buffer(const char *folder, const struct spool_process *header, uint32_t stream)
{
    return open_stream_file(buffer_folder(folder, header), stream, "buffer");
}

int spool_files_open_spool(const char *folder, uint32_t stream)
{
    return open_stream_file(folder, stream, "spool");
}

static int delete_stream_file(const char *folder, uint32_t stream, const char *suffix)
{
    char *path = xasprintf("%s/%" PRIu32 ".%s", folder, stream, suffix);
    int result = unlink(path);

    free(path);
    return result;
}

/* A stream that has never been flushed has only its buffer. */
static void delete_stream(const char *folder, const char *buffers, uint32_t stream)
{
    static const char *const suffixes[] = {STREAM_SUFFIXES};

    if (delete_stream_file(folder, stream, suffixes[0]) == 0)
        for (size_t i = 1; i < COUNT_OF(suffixes); i++)
            delete_stream_file(folder, stream, suffixes[i]);
    delete_stream_file(buffers, stream, "buffer");
}

void spool_files_delete(const char *folder, const struct spool_process *header)
{
    stream_array streams = spool_files_streams(folder, header);
    stream_array definitions = spool_files_definitions(folder, header);
    const char *buffers = buffer_folder(folder, header);

    EACH (stream, definitions)
        *ARRAY_ADD(streams) = *stream;
    free(definitions.items);
    EACH (stream, streams)
        delete_stream(folder, buffers, *stream);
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
