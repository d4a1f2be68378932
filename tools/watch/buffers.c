#include "tools/watch/buffers.h"

#include "common/base/sort.h"
#include "common/base/sys.h"
#include "common/format/core.h"
#include "common/format/layout.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* A buffer that is flushed or rewritten while it is read is read again. */
#define MAX_READS 16

/* What a buffer holds now. */
struct news {
    struct spool_stream header;
    uint64_t *words;
    enum {
        IS_UNREADABLE,
        IS_OPEN,
        HAS_ENDED, /* all of the stream is in the result, or it was discarded */
    } state;
};

static bool read_stream_header(int fd, struct spool_stream *header)
{
    return pread(fd, header, sizeof *header, 0) == sizeof *header;
}

static struct saved_buffer *slot_for(struct buffers *buffers, uint32_t stream)
{
    struct saved_buffer *vacant = NULL;

    EACH (slot, buffers->slots) {
        if (slot->fd >= 0 && slot->stream == stream)
            return slot;
        if (slot->fd < 0 && vacant == NULL)
            vacant = slot;
    }
    vacant = vacant != NULL ? vacant : ARRAY_ADD(buffers->slots);
    *vacant = (struct saved_buffer){.fd = -1, .stream = stream};
    return vacant;
}

/* Returns false if the buffer is there and cannot be read. A file passes from one stream to the
 * next by renaming, and no name is used twice. So the header is this stream's if the name is still
 * there after it was read. */
static bool hold_buffer(struct buffers *buffers, int local, const char *name, uint32_t stream)
{
    struct saved_buffer *slot = slot_for(buffers, stream);
    struct spool_stream header;
    struct stat status;

    if (slot->fd >= 0)
        return true;

    int fd = openat(local, name, O_RDONLY);

    if (fd < 0)
        return errno == ENOENT;
    if (!read_stream_header(fd, &header) || header.magic != SPOOL_MAGIC ||
        fstatat(local, name, &status, 0) != 0) {
        close(fd);
        return true;
    }
    if (buffers->slot_size == 0)
        buffers->slot_size = (uint32_t)status.st_size + SAVED_ALIGNMENT;
    slot->fd = fd;
    slot->begin_time = header.begin_time;
    return true;
}

static bool hold_buffers(struct buffers *buffers, const char *local_folder)
{
    DIR *local = opendir(local_folder);
    bool has_all = local != NULL;

    for (const struct dirent *entry; local != NULL && (entry = readdir(local)) != NULL;) {
        char *rest;
        unsigned long stream = strtoul(entry->d_name, &rest, 10);

        if (strcmp(rest, ".buffer") == 0)
            has_all &= hold_buffer(buffers, dirfd(local), entry->d_name, (uint32_t)stream);
    }
    if (local != NULL)
        closedir(local);
    return has_all;
}

static bool has_ended(const struct saved_buffer *slot, const struct spool_stream *header)
{
    return header->magic != SPOOL_MAGIC || header->begin_time != slot->begin_time ||
           (header->end_time != 0 && header->spooled == header->written);
}

static size_t buffered_words(const struct spool_stream *header)
{
    return header->written - header->spooled;
}

static bool read_words(int fd, uint64_t *words, size_t count)
{
    size_t size = count * sizeof *words;

    return pread(fd, words, size, sizeof(struct spool_stream)) == (ssize_t)size;
}

static bool still_holds(int fd, const uint64_t *words, size_t count)
{
    uint64_t *again = xcalloc(count + 1, sizeof *again);
    bool is_same = read_words(fd, again, count) && memcmp(again, words, count * sizeof *words) == 0;

    free(again);
    return is_same;
}

static size_t words_of_whole_events(const uint64_t *words, size_t count)
{
    size_t whole = 0;

    while (whole < count) {
        uint32_t code = (uint32_t)words[whole];
        size_t next = whole + 1 + (SPOOL_TYPE_OF(code) == SPOOL_RECORD ? SPOOL_WORDS_OF(code) : 0);

        if (next > count)
            break;
        whole = next;
    }
    return whole;
}

/* A thread that polls takes its last entry back, and counts the call in a record before it
 * (libtrace/record/fold.c). So the words are right if the stream still ends where it did, or if it
 * has grown and they have stayed the same. */
static bool read_news(const struct saved_buffer *slot, size_t room, struct news *news)
{
    const struct spool_stream *header = &news->header;
    struct spool_stream after;

    if (!read_stream_header(slot->fd, &news->header))
        return false;
    if (has_ended(slot, header)) {
        news->state = HAS_ENDED;
        return true;
    }

    size_t count = buffered_words(header);

    if (count > room)
        return false;
    news->words = xreallocarray(news->words, count + 1, sizeof *news->words);
    if (!read_words(slot->fd, news->words, count) || !read_stream_header(slot->fd, &after) ||
        after.spooled != header->spooled || has_ended(slot, &after) ||
        after.written < header->written ||
        (after.written > header->written && !still_holds(slot->fd, news->words, count)))
        return false;
    /* A longer record may have taken the place of that entry since the header was read. */
    if (header->kind == SPOOL_THREAD)
        news->header.written = header->spooled + words_of_whole_events(news->words, count);
    news->state = IS_OPEN;
    return true;
}

static size_t offset_of(const struct buffers *buffers, const struct saved_buffer *slot)
{
    return saved_slot_offset(buffers->slot_size, (uint32_t)(slot - buffers->slots.items));
}

static bool write_slot_header(const struct buffers *buffers, struct saved_buffer *slot,
                              const struct spool_stream *header)
{
    struct spool_saved_buffer saved = {slot->stream, *header};

    if (memcmp((const char *)header, (const char *)&slot->in_copy, sizeof *header) != 0 &&
        sys_write_at(buffers->copy, &saved, sizeof saved, offset_of(buffers, slot)) != 0)
        return false;
    slot->in_copy = *header;
    return true;
}

/* How many words at the start of the buffer the slot already has. */
static size_t unchanged_words(const struct saved_buffer *slot, const struct news *news)
{
    size_t count = 0;

    while (slot->in_copy.spooled == news->header.spooled &&
           count < buffered_words(&slot->in_copy) && count < buffered_words(&news->header) &&
           slot->words[count] == news->words[count])
        count++;
    return count;
}

/* The slot is a valid buffer after each write, since the watcher may be killed at any of them. */
static bool write_news(const struct buffers *buffers, struct saved_buffer *slot, struct news *news)
{
    const struct spool_stream *header = &news->header;
    struct spool_stream emptied = *header;

    if (news->state == HAS_ENDED && write_slot_header(buffers, slot, &(struct spool_stream){0})) {
        close(slot->fd);
        free(slot->words);
        *slot = (struct saved_buffer){.fd = -1};
        return true;
    }
    if (news->state != IS_OPEN)
        return false;

    size_t kept = unchanged_words(slot, news), added = buffered_words(header) - kept;

    emptied.written = emptied.spooled;
    if (added > 0 && kept < buffered_words(&slot->in_copy) &&
        !write_slot_header(buffers, slot, &emptied))
        return false;
    if (sys_write_at(buffers->copy, news->words + kept, added * sizeof(uint64_t),
                     offset_of(buffers, slot) + sizeof(struct spool_saved_buffer) +
                         kept * sizeof(uint64_t)) != 0 ||
        !write_slot_header(buffers, slot, header))
        return false;
    free(slot->words);
    slot->words = news->words;
    news->words = NULL;
    return true;
}

static bool is_of_part(const struct saved_buffer *slot, bool definitions)
{
    return slot->fd >= 0 && (slot->stream >= SPOOL_FIRST_RENEWED_STREAM) == definitions;
}

static void read_part(const struct buffers *buffers, struct news *news, bool definitions)
{
    size_t room = (buffers->slot_size - SAVED_ALIGNMENT) / sizeof(uint64_t);

    for (size_t i = 0; i < buffers->slots.count; i++)
        for (int reads = 0; is_of_part(&buffers->slots.items[i], definitions) && reads < MAX_READS;
             reads++)
            if (read_news(&buffers->slots.items[i], room, &news[i]))
                break;
}

static bool write_part(struct buffers *buffers, struct news *news, bool definitions)
{
    bool is_written = true;

    for (size_t i = 0; i < buffers->slots.count; i++)
        if (is_of_part(&buffers->slots.items[i], definitions))
            is_written &= write_news(buffers, &buffers->slots.items[i], &news[i]);
    return is_written;
}

/* Events refer to definitions, and both to the ids in the header. So they are read in that order,
 * and written in the opposite one. */
static bool save_slots(struct buffers *buffers, int header_fd, bool is_last)
{
    struct news *news = xcalloc(buffers->slots.count, sizeof *news);
    struct spool_saved saved = {.slots = (uint32_t)buffers->slots.count,
                                .slot_size = buffers->slot_size};

    read_part(buffers, news, false);
    read_part(buffers, news, true);
    saved.is_whole = pread(header_fd, &saved.header, sizeof saved.header, 0) > 0 &&
                     sys_write_at(buffers->copy, &saved, sizeof saved, SAVED_OFFSET) == 0 &&
                     write_part(buffers, news, true) && write_part(buffers, news, false) && is_last;
    if (saved.is_whole)
        sys_write_at(buffers->copy, &saved, sizeof saved, SAVED_OFFSET);
    for (size_t i = 0; i < buffers->slots.count; i++)
        free(news[i].words);
    free(news);
    return saved.is_whole;
}

bool buffers_save(struct buffers *buffers, const char *folder, int header_fd,
                  const struct spool_process_file *file, bool is_gone)
{
    const struct spool_process *header = &file->header;
    struct stat status;

    /* A folder that is being emptied may have lost some buffers, and still have its header. */
    if (hold_buffers(buffers, header->local_folder) && fstat(header_fd, &status) == 0 &&
        status.st_nlink > 0)
        buffers->streams_seen = header->streams;
    if (buffers->copy <= 0) {
        char *path = xasprintf("%s/" SPOOL_HEADER, folder);

        buffers->copy = open(path, O_WRONLY);
        free(path);
    }

    bool is_last =
        (is_gone || header->state != SPOOL_RUNNING) && buffers->streams_seen == header->streams;

    return buffers->copy > 0 &&
           (buffers->slots.count > 0 ? save_slots(buffers, header_fd, is_last) : is_last);
}

void buffers_save_pulse(const struct buffers *buffers, const struct spool_process_file *file,
                        bool is_gone)
{
    size_t start = is_gone ? 0 : offsetof(struct spool_process_file, pulse);

    if (buffers->copy <= 0)
        return;
    sys_write_at(buffers->copy, (const char *)file + start, sizeof *file - start, start);
    /* NFS sends what was written to the server when any descriptor of the file is closed. */
    close(dup(buffers->copy));
}

void buffers_free(struct buffers *buffers)
{
    EACH (slot, buffers->slots) {
        if (slot->fd >= 0)
            close(slot->fd);
        free(slot->words);
    }
    free(buffers->slots.items);
    if (buffers->copy > 0)
        close(buffers->copy);
}
