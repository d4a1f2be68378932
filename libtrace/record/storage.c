#include "libtrace/record/storage.h"

#include "common/base/sys.h"
#include "common/format/layout.h"
#include "common/format/piece.h"
#include "common/format/watch.h"
#include "libtrace/record/allocator.h"
#include "libtrace/record/lock.h"
#include "libtrace/record/mapped_file.h"
#include "libtrace/record/messages.h"
#include "libtrace/record/recorder.h"
#include "libtrace/record/result.h"
#include "libtrace/record/result_paths.h"
#include "libtrace/record/side_task.h"
#include "libtrace/record/space.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static bool is_header_mapped;

/* The buffers of ended threads, kept for new ones. Allocating and freeing a file's blocks would
 * otherwise be most of what a short thread costs. */
static struct spool_stream *spares[SPOOL_MAX_SPARES];
static uint32_t spare_count;

/* File names. They need the lock, and each is valid until the next call of the same function. */

static const char *buffer_name(uint32_t stream)
{
    static char name[32];

    snprintf(name, sizeof name, "%" PRIu32 ".buffer", stream);
    return name;
}

static const char *file_path(uint32_t stream, const char *suffix)
{
    char name[32];

    return process_path(PRINT_INTO(name, "%" PRIu32 ".%s", stream, suffix));
}

static const char *spare_name(uint32_t spare)
{
    static char name[32];

    snprintf(name, sizeof name, SPOOL_SPARE "%" PRIu32, spare);
    return name;
}

/* The header, and the place of the mapped files */

static bool is_network(const struct statfs *disk)
{
    /* NFS, Lustre, GPFS, BeeGFS, Ceph, PanFS, CIFS, SMB2, AFS, 9P, FUSE, WekaFS. */
    static const uint32_t types[] = {0x6969,     0x0bd00bd0, 0x47504653, 0x19830326,
                                     0x00c36400, 0xaad7aaea, 0xff534d42, 0xfe534d42,
                                     0x5346414f, 0x01021997, 0x65735546, 0x18031977};

    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if ((uint32_t)disk->f_type == types[i])
            return true;
    return false;
}

static int make_local_folder(const char *parent)
{
    char *folder = recorder.header->local_folder, first[LAUNCHER_KEY_SIZE],
         second[LAUNCHER_KEY_SIZE];
    size_t size = sizeof recorder.header->local_folder;

    launcher_random_key(first);
    launcher_random_key(second);
    if (*parent != '/')
        return -ENOENT;
    if ((size_t)snprintf(folder, size, "%s/tprof-%s%s", parent, first, second) >= size)
        return -ENAMETOOLONG;
    return (int)SYS(mkdirat, AT_FDCWD, folder, 0700);
}

static void choose_local_folder(const struct statfs *result_disk)
{
    const char *parent = recorder.settings.buffer_dir;

    if (parent == NULL && is_network(result_disk))
        parent = "/dev/shm";

    int error = parent != NULL ? make_local_folder(parent) : 0;

    if (error != 0) {
        message("cannot keep buffers under %s (%s); they go into the result", parent,
                error_text(error));
        recorder.header->local_folder[0] = '\0';
    }
}

int storage_open(void)
{
    struct statfs disk = {0};
    void *mapping = NULL;

    SYS(statfs, recorder.result, &disk);
    space_start(&disk);
    choose_local_folder(&disk);

    int error = mapped_file_create(SPOOL_HEADER, sizeof(struct spool_process_file), &mapping);

    if (error != 0 || mapping == NULL)
        return error;

    /* The magic number comes last: without it, a reader knows that the header is incomplete. */
    STORE(recorder.header, memcpy(mapping, recorder.header, sizeof *recorder.header));
    STORE(recorder.header->magic, SPOOL_MAGIC);
    is_header_mapped = true;
    storage_copy_header();
    return 0;
}

bool storage_is_node_local(void)
{
    return recorder.header->local_folder[0] != '\0';
}

static int write_header_copy(void *unused)
{
    int fd = result_create_file(process_path(SPOOL_HEADER), O_WRONLY);

    (void)unused;
    if (fd < 0)
        return fd;
    sys_write_at(fd, recorder.header, sizeof *recorder.header, 0);
    return (int)SYS(close, fd);
}

void storage_copy_header(void)
{
    if (!storage_is_node_local() || space_room_in_a_file() == 0)
        return;
    recorder_lock();
    /* This tells a reader which copy is the later: this one, or the watcher's. */
    if (recorder.header->state == SPOOL_RUNNING)
        recorder.header->last = clock_anchor(recorder.is_monotonic);
    with_descriptor(write_header_copy, NULL);
    recorder_unlock();
}

/* The streams' files */

int storage_map_buffer(uint32_t stream, struct spool_stream **buffer)
{
    void *mapping = NULL;
    int error = 0;

    recorder_lock();
    if (spare_count > 0 && mapped_file_rename(spare_name(spare_count - 1), buffer_name(stream)))
        mapping = spares[--spare_count];
    else
        error = mapped_file_create(buffer_name(stream), space_buffer_size(), &mapping);
    recorder_unlock();
    *buffer = mapping;
    return error;
}

void storage_return_buffer(uint32_t stream, struct spool_stream *buffer)
{
    recorder_lock();
    if (spare_count < SPOOL_MAX_SPARES &&
        mapped_file_rename(buffer_name(stream), spare_name(spare_count))) {
        spares[spare_count++] = memset(buffer, 0, sizeof *buffer);
    } else {
        mapped_file_remove(buffer_name(stream));
        pages_free(buffer, space_buffer_size());
    }
    recorder_unlock();
}

int storage_open_file(uint32_t stream, const char *suffix)
{
    recorder_lock();

    int fd = result_create_file(file_path(stream, suffix), O_RDWR);

    recorder_unlock();
    return fd;
}

int storage_rename_file(uint32_t stream, const char *from, const char *to)
{
    static char path[2 * PATH_MAX];

    recorder_lock();

    const char *source = PRINT_INTO(path, "%s", file_path(stream, from));
    int error = (int)SYS(renameat2, AT_FDCWD, source, AT_FDCWD, file_path(stream, to), 0);

    recorder_unlock();
    return error;
}

/* Giving the files up */

void storage_discard_stream(uint32_t stream)
{
    static const char *const suffixes[] = {STREAM_SUFFIXES};

    mapped_file_remove(buffer_name(stream));
    /* A stream that has never been flushed has none of the others. */
    for (size_t i = 0; i < sizeof suffixes / sizeof *suffixes; i++)
        if (SYS(unlinkat, AT_FDCWD, file_path(stream, suffixes[i]), 0) != 0 && i == 0)
            break;
}

void storage_discard(void)
{
    recorder_lock();
    mapped_file_remove(SPOOL_HEADER);
    SYS(unlinkat, AT_FDCWD, process_path(SPOOL_HEADER), 0);
    storage_discard_stream(SPOOL_DEFINITIONS_STREAM);
    for (uint32_t stream = 0; stream < recorder.header->streams; stream++)
        storage_discard_stream(stream);
    for (uint32_t spare = 0; spare < spare_count; spare++)
        mapped_file_remove(spare_name(spare));
    if (storage_is_node_local())
        SYS(unlinkat, AT_FDCWD, recorder.header->local_folder, AT_REMOVEDIR);
    SYS(unlinkat, AT_FDCWD, process_path(""), AT_REMOVEDIR);
    recorder_unlock();
}

void storage_forget(void)
{
    if (is_header_mapped)
        pages_free(recorder.header, sizeof(struct spool_process_file));
    is_header_mapped = false;
    while (spare_count > 0)
        pages_free(spares[--spare_count], space_buffer_size());
}
