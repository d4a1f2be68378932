#include "tools/convert/process/spool_files.h"

#include "common/base/sort.h"
#include "common/base/text.h"
#include "common/format/core.h"
#include "common/format/layout.h"
#include "common/format/piece.h"
#include "tools/convert/checked_files.h"
#include "tools/convert/failure.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NAME_SIZE 32
/* No stream has this number. */
#define FREE_SLOT (SPOOL_FIRST_RENEWED_STREAM - 1)

static const char *name_of(char name[NAME_SIZE], uint32_t stream, const char *suffix)
{
    snprintf(name, NAME_SIZE, "%" PRIu32 ".%s", stream, suffix);
    return name;
}

static const char *buffer_folder(const struct spool_files *files)
{
    const char *local = files->header->file.header.local_folder;

    return local[0] != '\0' ? local : files->folder;
}

static void list_folder(struct spool_files *files, const char *folder)
{
    name_array names = checked_list(folder);

    EACH (name, names)
        intern_text(&files->names, *name);
    names_free(&names);
}

/* The buffers are listed first. A stream that closes meanwhile gets its .spool file before it loses
 * its buffer, so one of the two listings sees it. */
static void list_folders(struct spool_files *files)
{
    if (files->is_alive || buffer_folder(files) != files->folder)
        list_folder(files, buffer_folder(files));
    list_folder(files, files->folder);
}

static bool is_listed(const struct spool_files *files, uint32_t stream, const char *suffix)
{
    char name[NAME_SIZE];
    uint32_t unused;

    name_of(name, stream, suffix);
    return intern_find(&files->names, name, strlen(name), &unused);
}

/* Returns false at the end of the file. */
static bool read_slot(const struct spool_files *files, uint32_t slot,
                      struct spool_saved_buffer *saved)
{
    ssize_t size = pread(files->saved, saved, sizeof *saved,
                         (off_t)saved_slot_offset(files->header->saved_slot_size, slot));

    if (size < 0)
        failure_note_errno("read the events in", files->folder);
    return size == sizeof *saved;
}

/* A renewed stream may have been discarded since it was saved. */
static bool is_in_use(const struct spool_files *files, const struct spool_saved_buffer *saved)
{
    uint32_t stream = (uint32_t)saved->stream;

    return saved->header.magic == SPOOL_MAGIC &&
           (stream < SPOOL_FIRST_RENEWED_STREAM || stream == SPOOL_DEFINITIONS_STREAM ||
            saved->header.spooled == 0 || is_listed(files, stream, "spool"));
}

void spool_files_open(struct spool_files *files, const char *folder,
                      const struct spool_header *header, bool is_alive)
{
    struct spool_saved_buffer saved;

    *files = (struct spool_files){folder, header, is_alive, .saved = -1};
    list_folders(files);
    if (header->saved_slots > 0)
        files->saved = checked_open(folder, SPOOL_HEADER);
    for (uint32_t i = 0;
         files->saved >= 0 && i < header->saved_slots && read_slot(files, i, &saved); i++)
        *ARRAY_ADD(files->slots) = is_in_use(files, &saved) ? (uint32_t)saved.stream : FREE_SLOT;
}

void spool_files_close(struct spool_files *files)
{
    if (files->saved >= 0)
        close(files->saved);
    intern_free(&files->names);
    free(files->slots.items);
}

static int by_number(const void *a, const void *b)
{
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

/* Returns `known`, and the streams from `least` up to `end` that have a file, in rising order. */
static stream_array find_streams(const struct spool_files *files, uint32_t known, uint32_t least,
                                 uint32_t end)
{
    stream_array streams = {0};
    size_t distinct = 1;

    *ARRAY_ADD(streams) = known;
    EACH (stream, files->slots)
        if (*stream >= least && *stream < end)
            *ARRAY_ADD(streams) = *stream;
    for (uint32_t i = 0; i < intern_count(&files->names); i++) {
        const char *name = intern_key(&files->names, i);
        char *rest;
        unsigned long number = strtoul(name, &rest, 10);

        if (rest != name && (strcmp(rest, ".buffer") == 0 || strcmp(rest, ".spool") == 0) &&
            number >= least && number < end)
            *ARRAY_ADD(streams) = (uint32_t)number;
    }
    SORT(streams, by_number);
    for (size_t i = 1; i < streams.count; i++)
        if (streams.items[i] != streams.items[distinct - 1])
            streams.items[distinct++] = streams.items[i];
    streams.count = distinct;
    return streams;
}

stream_array spool_files_streams(struct spool_files *files)
{
    return find_streams(files, 0, 0, SPOOL_MAX_STREAMS);
}

stream_array spool_files_definitions(struct spool_files *files)
{
    if (files->is_alive)
        list_folders(files);
    return find_streams(files, SPOOL_DEFINITIONS_STREAM, SPOOL_FIRST_RENEWED_STREAM,
                        SPOOL_DEFINITIONS_STREAM);
}

bool spool_files_may_have(const struct spool_files *files, uint32_t stream, const char *suffix)
{
    return files->is_alive || is_listed(files, stream, suffix);
}

/* The watcher of a live process may have given the slot to another stream by now. */
static struct buffer_file open_saved(const struct spool_files *files, uint32_t stream)
{
    struct buffer_file buffer = {.fd = -1, .is_copy = true};
    struct spool_saved_buffer saved;
    uint32_t slot = 0;

    while (slot < files->slots.count && files->slots.items[slot] != stream)
        slot++;
    if (slot == files->slots.count || !read_slot(files, slot, &saved) || saved.stream != stream)
        return buffer;
    buffer.offset = (off_t)(saved_slot_offset(files->header->saved_slot_size, slot) +
                            offsetof(struct spool_saved_buffer, header));
    buffer.fd = fcntl(files->saved, F_DUPFD_CLOEXEC, 0);
    if (buffer.fd < 0)
        failure_note_errno("read the events in", files->folder);
    return buffer;
}

struct buffer_file spool_files_open_buffer(const struct spool_files *files, uint32_t stream)
{
    char name[NAME_SIZE];

    if (files->saved >= 0)
        return open_saved(files, stream);
    if (!spool_files_may_have(files, stream, "buffer"))
        return (struct buffer_file){.fd = -1};
    return (struct buffer_file){
        .fd = checked_open(buffer_folder(files), name_of(name, stream, "buffer"))};
}

int spool_files_open_spool(const struct spool_files *files, uint32_t stream)
{
    char name[NAME_SIZE];

    return checked_open(files->folder, name_of(name, stream, "spool"));
}

static void delete_file(const char *folder, const char *name)
{
    char *path = xasprintf("%s/%s", folder, name);

    unlink(path);
    free(path);
}

void spool_files_delete(const struct spool_files *files)
{
    static const char *const suffixes[] = {STREAM_SUFFIXES};
    const char *buffers = buffer_folder(files);

    for (uint32_t i = 0; i < intern_count(&files->names); i++) {
        const char *name = intern_key(&files->names, i);
        const char *rest = name + strspn(name, "0123456789");

        if (starts_with(name, SPOOL_SPARE) || strcmp(rest, ".buffer") == 0)
            delete_file(buffers, name);
        for (size_t k = 0; k < COUNT_OF(suffixes); k++)
            if (*rest == '.' && strcmp(rest + 1, suffixes[k]) == 0)
                delete_file(files->folder, name);
    }
    if (buffers != files->folder) {
        delete_file(buffers, SPOOL_HEADER);
        rmdir(buffers);
    }
}
