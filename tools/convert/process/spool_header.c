#include "tools/convert/process/spool_header.h"

#include "common/format/core.h"
#include "common/format/layout.h"
#include "tools/convert/checked_files.h"
#include "tools/convert/failure.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static enum header_status check_header(struct spool_process *header)
{
    if (header->magic == 0)
        return HEADER_ABSENT;
    if (header->magic == SPOOL_MAGIC && header->version > SPOOL_VERSION)
        return HEADER_NEWER;
    if (header->magic != SPOOL_MAGIC || header->version == 0 || header->state > SPOOL_DIED ||
        header->stop >= SPOOL_STOPS)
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

static enum header_status read_header(const char *folder, struct spool_process_file *file,
                                      struct spool_saved *saved)
{
    int fd = checked_open(folder, SPOOL_HEADER);

    *file = (struct spool_process_file){0};
    *saved = (struct spool_saved){0};
    if (fd < 0)
        return HEADER_ABSENT;

    ssize_t size = read(fd, file, sizeof *file);

    if (size < 0 ||
        (file->header.local_folder[0] != '\0' && pread(fd, saved, sizeof *saved, SAVED_OFFSET) < 0))
        failure_note_errno("read the header in", folder);
    close(fd);
    if (size < (ssize_t)offsetof(struct spool_process_file, pulse.rss))
        file->pulse = (struct spool_pulse){0};

    enum header_status status = check_header(&file->header);

    return status == HEADER_GOOD && size < (ssize_t)sizeof file->header ? HEADER_DAMAGED : status;
}

static bool is_same_process(const struct spool_process *a, const struct spool_process *b)
{
    return memcmp(&a->identity, &b->identity, sizeof a->identity) == 0 &&
           strcmp(a->local_folder, b->local_folder) == 0;
}

/* The process and its watcher have each copied the header, and the later copy counts. */
static void take_saved(struct spool_header *found, struct spool_saved *saved)
{
    struct spool_process *header = &found->file.header;

    if (check_header(&saved->header) != HEADER_GOOD || !is_same_process(&saved->header, header) ||
        saved->slots > SPOOL_MAX_STREAMS || saved->slot_size < SAVED_ALIGNMENT)
        return;
    if (header->state == SPOOL_RUNNING && saved->header.last.ticks >= header->last.ticks)
        *header = saved->header;
    found->saved_slots = saved->slots;
    found->saved_slot_size = saved->slot_size;
    found->is_stranded = !saved->is_whole || saved->header.state != header->state;
}

enum header_status spool_header_read(const char *folder, struct spool_header *found)
{
    struct spool_process *header = &found->file.header;
    struct spool_process_file local;
    struct spool_saved saved, unused;

    *found = (struct spool_header){0};

    enum header_status status = read_header(folder, &found->file, &saved);

    if (status != HEADER_GOOD || header->local_folder[0] == '\0')
        return status;

    bool is_forbidden = access(header->local_folder, X_OK) != 0 && errno == EACCES;

    if (!is_forbidden && read_header(header->local_folder, &local, &unused) == HEADER_GOOD &&
        is_same_process(&local.header, header)) {
        found->file = local;
        return status;
    }
    found->is_stranded = !found->file.pulse.has_saved_buffers;
    take_saved(found, &saved);
    found->is_private = found->is_stranded && is_forbidden;
    header->local_folder[0] = '\0';
    return status;
}
