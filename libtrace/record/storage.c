#include "libtrace/record/storage.h"

#include "common/base/sys.h"
#include "common/format/layout.h"
#include "libtrace/record/messages.h"
#include "libtrace/record/recorder.h"
#include "libtrace/record/result.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/statfs.h>

/* Small enough to stay in a core's own cache beside the program's data. */
#define LARGEST_BUFFER ((size_t)256 * 1024)
/* Holds the header and the largest record. */
#define SMALLEST_BUFFER ((size_t)8 * 1024)
/* An 8-byte event takes up to this many bytes in OTF2. */
#define OTF2_BYTES_PER_WORD 13
#define LEAST_PACKED_BYTES_PER_WORD 2
/* This share of the space that was free at the start is left to the program. */
#define RESERVE_DIVISOR 10

static size_t buffer_size;
static uint64_t taken, free_at_start;
static bool is_header_mapped;
static struct spool_stream *spares[SPOOL_MAX_SPARES];
static size_t spare_count;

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

static uint64_t free_bytes(const struct statfs *disk)
{
    return disk->f_blocks == 0 ? UINT64_MAX : (uint64_t)disk->f_bavail * (uint64_t)disk->f_bsize;
}

/* Writing past RLIMIT_FSIZE would raise SIGXFSZ in the program. */
static uint64_t file_size_limit(void)
{
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};

    SYS(prlimit64, 0, RLIMIT_FSIZE, NULL, &limit);
    return limit.rlim_cur;
}

bool storage_is_split(void)
{
    return recorder.header->local_folder[0] != '\0';
}

size_t storage_buffer_size(void)
{
    return buffer_size;
}

static const char *mapped_path(const char *name)
{
    static char path[512];

    if (!storage_is_split())
        return process_path(name);
    snprintf(path, sizeof path, "%s/%s", recorder.header->local_folder, name);
    return path;
}

static int create(const char *path, int flags)
{
    return (int)SYS(openat, AT_FDCWD, path, flags | O_CREAT | O_CLOEXEC,
                    result_permissions() & 0666);
}

static int preallocate(int fd, size_t size)
{
    static const char zeros[4096];
    int error = size > file_size_limit() ? -EFBIG : (int)SYS(fallocate, fd, 0, 0, size);

    if (error != -EOPNOTSUPP)
        return error;
    error = 0;
    for (size_t done = 0; error == 0 && done < size; done += sizeof zeros)
        error = sys_write_at(fd, zeros, sizeof zeros, done);
    return error;
}

static void remove_mapped(const char *name)
{
    SYS(unlinkat, AT_FDCWD, mapped_path(name), 0);
}

static int map_file(const char *name, size_t size, void **mapping)
{
    int fd = create(mapped_path(name), O_RDWR | O_EXCL);
    int error = fd < 0 ? fd : preallocate(fd, size);

    if (error == 0) {
        *mapping = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
        error = *mapping == MAP_FAILED ? -errno : 0;
    }
    if (fd >= 0)
        SYS(close, fd);
    if (fd >= 0 && error != 0)
        remove_mapped(name);
    return error;
}

static const char *spare_name(size_t number)
{
    static char name[32];

    snprintf(name, sizeof name, SPOOL_SPARE "%zu", number);
    return name;
}

static bool rename_mapped(const char *from, const char *to)
{
    static char path[2 * PATH_MAX];

    snprintf(path, sizeof path, "%s", mapped_path(from));
    return SYS(renameat2, AT_FDCWD, path, AT_FDCWD, mapped_path(to), 0) == 0;
}

int storage_map_buffer(const char *name, struct spool_stream **buffer)
{
    void *mapping = NULL;
    int error = 0;

    recorder_lock();
    if (spare_count > 0 && rename_mapped(spare_name(spare_count - 1), name))
        mapping = spares[--spare_count];
    else
        error = map_file(name, buffer_size, &mapping);
    recorder_unlock();
    *buffer = mapping;
    return error;
}

/* Allocating and freeing a file's blocks is most of what a short thread would cost. */
void storage_return_buffer(const char *name, struct spool_stream *buffer)
{
    recorder_lock();
    if (spare_count < SPOOL_MAX_SPARES && rename_mapped(name, spare_name(spare_count))) {
        spares[spare_count++] = memset(buffer, 0, sizeof *buffer);
    } else {
        remove_mapped(name);
        pages_free(buffer, buffer_size);
    }
    recorder_unlock();
}

int storage_open_file(const char *name, uint64_t words)
{
    /* The converter's file for these events is larger, and has the same limit. */
    if (words * OTF2_BYTES_PER_WORD + 2 * buffer_size > file_size_limit())
        return -EFBIG;
    recorder_lock();

    int fd = create(process_path(name), O_WRONLY);

    recorder_unlock();
    return fd;
}

void storage_share_header(void)
{
    if (!storage_is_split())
        return;
    recorder_lock();

    int fd = storage_open_file(SPOOL_HEADER, 0);

    sys_write_at(fd, recorder.header, sizeof *recorder.header, 0);
    SYS(close, fd);
    recorder_unlock();
}

static int make_local_folder(const char *parent)
{
    char *folder = recorder.header->local_folder, first[12], second[12];
    size_t size = sizeof recorder.header->local_folder;

    launcher_random_key(first);
    launcher_random_key(second);
    if (*parent != '/')
        return -ENOENT;
    if ((size_t)snprintf(folder, size, "%s/tprof-%s%s", parent, first, second) >= size)
        return -ENAMETOOLONG;
    return (int)SYS(mkdirat, AT_FDCWD, folder, 0700);
}

int storage_open(void)
{
    const char *local = recorder.settings.buffer_dir;
    uint64_t max_size = recorder.settings.max_size ? recorder.settings.max_size : UINT64_MAX;
    struct statfs disk = {0};
    void *mapping = NULL;

    SYS(statfs, recorder.result, &disk);
    free_at_start = free_bytes(&disk);
    taken = 0;
    for (buffer_size = LARGEST_BUFFER; buffer_size > SMALLEST_BUFFER; buffer_size /= 2)
        if (buffer_size <= free_at_start / 128 && buffer_size <= max_size / 512 &&
            buffer_size <= file_size_limit() / 8)
            break;
    if (local == NULL && is_network(&disk))
        local = "/dev/shm";

    int error = local != NULL ? make_local_folder(local) : 0;

    if (error != 0) {
        message("cannot keep buffers under %s (%s); they go into the result", local,
                error_text(error));
        recorder.header->local_folder[0] = '\0';
    }
    error = map_file(SPOOL_HEADER, sizeof *recorder.header, &mapping);
    if (error != 0 || mapping == NULL)
        return error;

    /* The magic number comes last: a reader takes a header without it for one not yet written. */
    STORE(recorder.header, memcpy(mapping, recorder.header, sizeof *recorder.header));
    STORE(recorder.header->magic, SPOOL_MAGIC);
    is_header_mapped = true;
    storage_share_header();
    return 0;
}

void storage_forget(void)
{
    if (is_header_mapped)
        pages_free(recorder.header, sizeof *recorder.header);
    is_header_mapped = false;
    while (spare_count > 0)
        pages_free(spares[--spare_count], buffer_size);
}

static void discard_stream(uint32_t stream)
{
    char name[32];

    snprintf(name, sizeof name, "%" PRIu32 ".buffer", stream);
    remove_mapped(name);
    snprintf(name, sizeof name, "%" PRIu32 ".spool", stream);
    SYS(unlinkat, AT_FDCWD, process_path(name), 0);
}

void storage_discard(void)
{
    recorder_lock();
    remove_mapped(SPOOL_HEADER);
    SYS(unlinkat, AT_FDCWD, process_path(SPOOL_HEADER), 0);
    discard_stream(SPOOL_DEFINITIONS_STREAM);
    for (uint32_t stream = 0; stream < recorder.header->streams; stream++)
        discard_stream(stream);
    for (size_t spare = 0; spare < spare_count; spare++)
        remove_mapped(spare_name(spare));
    if (storage_is_split())
        SYS(unlinkat, AT_FDCWD, recorder.header->local_folder, AT_REMOVEDIR);
    SYS(unlinkat, AT_FDCWD, process_path(""), AT_REMOVEDIR);
    recorder_unlock();
}

/* Converting needs room for the whole run's event files beside its spools. The other ranks are
 * taken to have written as much as this one, but no more than the disk's loss can stand for. */
static bool leaves_reserve(uint64_t size)
{
    struct statfs disk = {0};

    recorder_lock();

    long error = SYS(statfs, recorder.result, &disk);

    recorder_unlock();
    if (free_at_start == UINT64_MAX || error != 0)
        return true;

    uint64_t now_free = free_bytes(&disk), ranks = recorder.launcher.slots;
    uint64_t lost = free_at_start > now_free ? free_at_start - now_free : 0;
    uint64_t own = size / sizeof(uint64_t), most = lost / LEAST_PACKED_BYTES_PER_WORD;
    uint64_t words = own * (ranks ? ranks : 1);

    words = words < most ? words : most > own ? most : own;
    return now_free > words * OTF2_BYTES_PER_WORD + free_at_start / RESERVE_DIVISOR;
}

bool storage_take(size_t size)
{
    uint64_t total = __atomic_add_fetch(&taken, size, __ATOMIC_RELAXED);
    uint64_t max_size = recorder.settings.max_size;

    if (max_size != 0 && total / 8 * OTF2_BYTES_PER_WORD > max_size)
        storage_stop(SPOOL_STOP_MAX_SIZE, 0);
    else if (!leaves_reserve(total))
        storage_stop(SPOOL_STOP_RESERVE, 0);
    else
        return true;
    return false;
}

void storage_give_back(size_t size)
{
    __atomic_sub_fetch(&taken, size, __ATOMIC_RELAXED);
}

static void warn_of_stop(enum spool_stop why, int error)
{
    /* A helper that outlives its run has nothing to say. */
    if (!recorder.header->is_kept && !recorder.header->is_root)
        return;
    if (sys_create(result_path(SPOOL_WARNED)) == -EEXIST)
        return;
    if (why == SPOOL_STOP_MAX_SIZE)
        message("recording stops: the trace has reached --max-size; the program goes on");
    else if (why == SPOOL_STOP_RESERVE)
        message("recording stops: the disk of %s is nearly full; the program goes on",
                recorder.result);
    else
        message("recording stops: cannot write to %s (%s); the program goes on", recorder.result,
                error_text(error));
}

void storage_stop(enum spool_stop why, int error)
{
    recorder_lock();
    if (recorder.phase == PHASE_RECORDING) {
        recorder.header->stop_time = recorder_now();
        recorder.header->stop_errno = (uint32_t)-error;
        recorder.header->stop = why;
        STORE(recorder.phase, PHASE_STOPPED);
        recorder_new_epoch();
        storage_share_header();
        warn_of_stop(why, error);
    }
    recorder_unlock();
}
