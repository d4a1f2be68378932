#include "tools/convert/result/finish.h"

#include "common/base/files.h"
#include "common/format/core.h"
#include "common/format/layout.h"
#include "tools/convert/digest.h"
#include "tools/convert/merge/merge.h"
#include "tools/convert/otf2_output.h"
#include "tools/convert/process/conversion.h"
#include "tools/convert/process/stream_reader.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define DRAFT SPOOL_FOLDER "/draft"
/* An empty file whose name ends in the number of processes that the archive holds. */
#define ASSEMBLED SPOOL_FOLDER "/assembled-%zu"
#define INSTALLED SPOOL_FOLDER "/installed-"
#define DISCARDED SPOOL_FOLDER ".old"

/* A file system without locks leaves the token folder as the only guard. */
static int lock_file(const char *folder, const char *name, int flags, int operation)
{
    char *path = xasprintf("%s/%s", folder, name);
    int fd = open(path, flags | O_CLOEXEC | O_NONBLOCK, 0666);

    while (fd >= 0 && flock(fd, operation) != 0 && errno == EINTR)
        continue;
    free(path);
    return fd;
}

int finish_lock(const char *result, bool is_exclusive)
{
    return is_exclusive ? lock_file(result, SPOOL_LOCK, O_RDWR | O_CREAT, LOCK_EX)
                        : lock_file(result, SPOOL_LOCK, O_RDONLY, LOCK_SH);
}

void finish_unlock(int lock)
{
    if (lock >= 0)
        close(lock);
}

bool finish_process(const char *folder, char **error)
{
    int lock = lock_file(folder, SPOOL_HEADER, O_RDWR, LOCK_EX);
    bool is_done = digest_exists(folder) || convert_process(folder, folder, false, error);

    finish_unlock(lock);
    return is_done;
}

static bool copy_entry(const char *from, const char *to, const char *name)
{
    char *source = xasprintf("%s/%s", from, name), *target = xasprintf("%s/%s", to, name);
    bool is_copied = link_or_copy(source, target);

    free(source);
    free(target);
    return is_copied;
}

static bool copy_converted(const char *from, const char *to)
{
    struct spool_process header;
    struct records digest;
    struct record record;

    /* A damaged digest is copied as it is, and counted when the archive is assembled. */
    if (!digest_read(from, &header, &digest))
        return copy_entry(from, to, SPOOL_DIGEST);

    bool is_copied = true;

    for (size_t cursor = 0; is_copied && records_next(&digest, &cursor, &record);) {
        const struct spool_location *location = RECORD_AS(&record, struct spool_location);
        char name[32];

        if (record.kind == SPOOL_LOCATION && location != NULL) {
            snprintf(name, sizeof name, "%" PRIu32 ".evt", location->stream);
            is_copied = copy_entry(from, to, name);
        }
    }
    is_copied = is_copied && digest_write(to, &header, &digest);
    records_free(&digest);
    return is_copied;
}

static void make_folder(const char *result, const char *name)
{
    char *path = xasprintf("%s/%s", result, name);

    mkdir(path, 0777);
    free(path);
}

bool finish_import(const char *result, const struct scanned_process *process, char **error)
{
    char *target = xasprintf("%s/" SPOOL_PROCESSES "/%s", result, process->name);
    bool is_done = digest_exists(target);

    make_folder(result, SPOOL_FOLDER);
    make_folder(result, SPOOL_PROCESSES);
    mkdir(target, 0777);
    if (!is_done && !process->is_converted)
        is_done = convert_process(process->folder, target, !process->has_ended, error);
    /* A process that ends meanwhile takes its spool away, but only once it has a digest. */
    if (digest_exists(process->folder) && (!is_done || !process->is_converted)) {
        free(*error);
        is_done = copy_converted(process->folder, target);
        *error = is_done ? NULL : otf2_output_failure(target);
    }
    free(target);
    return is_done;
}

static char *marker_path(const char *result, const struct spool_scan *scan)
{
    size_t converted = 0;

    for (size_t i = 0; i < scan->processes.count; i++)
        converted += scan->processes.items[i].is_converted;
    return xasprintf("%s/" ASSEMBLED "%s", result, converted, scan->has_kept ? "" : "-helpers");
}

static bool has_marker(const char *result, const struct spool_scan *scan)
{
    char *marker = marker_path(result, scan);
    bool exists = access(marker, F_OK) == 0 && file_exists(result, RESULT_ANCHOR);

    free(marker);
    return exists;
}

bool finish_is_current(const char *result, const struct spool_scan *scan)
{
    for (size_t i = 0; i < scan->processes.count; i++)
        if (!scan->processes.items[i].is_converted)
            return false;
    return has_marker(result, scan);
}

/* What has a part's name without our mark is the user's, or the program's, and is never deleted. */
static bool clear_place(const char *result, const char *part)
{
    char *path = xasprintf("%s/%s", result, part), *aside = xasprintf("%s.moved", path);
    char *mark = xasprintf("%s/" INSTALLED "%s", result, part);
    bool is_clear =
        access(mark, F_OK) == 0
            ? remove_tree(path)
            : (access(path, F_OK) != 0 || (access(aside, F_OK) != 0 && rename(path, aside) == 0)) &&
                  mknod(mark, S_IFREG | 0666, 0) == 0;

    free(path);
    free(aside);
    free(mark);
    return is_clear;
}

/* The anchor goes first and comes last, so that there never is one with the wrong files. */
static bool install_draft(const char *result, const char *draft)
{
    static const char *const parts[] = {"samples", "samples.def", "samples.otf2",
                                        "traces",  "traces.def",  RESULT_ANCHOR};
    bool is_done = true;

    for (size_t i = COUNT_OF(parts); is_done && i-- > 0;)
        is_done = !file_exists(draft, parts[i]) || clear_place(result, parts[i]);
    for (size_t i = 0; is_done && i < COUNT_OF(parts); i++) {
        char *from = xasprintf("%s/%s", draft, parts[i]),
             *to = xasprintf("%s/%s", result, parts[i]);

        is_done = rename(from, to) == 0 || errno == ENOENT;
        free(from);
        free(to);
    }
    return is_done;
}

static bool write_archive(const char *result, const struct spool_scan *scan, char **error)
{
    char *draft = xasprintf("%s/" DRAFT, result), *marker = marker_path(result, scan);
    char **folders = xcalloc(scan->processes.count, sizeof *folders);
    size_t count = 0;

    for (size_t i = 0; i < scan->processes.count; i++)
        if (scan->processes.items[i].is_converted)
            folders[count++] = scan->processes.items[i].folder;
    remove_tree(draft);

    bool is_done = merge_processes(folders, count, scan->unreadable, draft, error);

    if (is_done && !install_draft(result, draft)) {
        *error = otf2_output_failure(result);
        is_done = false;
    }
    if (is_done)
        mknod(marker, S_IFREG | 0666, 0);
    remove_tree(draft);
    free(folders);
    free(marker);
    free(draft);
    return is_done;
}

/* The result "tprof-PROGRAM-KEY" has the link ".tprof-KEY" beside it, which says "PROGRAM". */
static void remove_name_link(const char *result)
{
    char *real = realpath(result, NULL), program[NAME_MAX + 1];
    const char *name = real != NULL ? basename(real) : "";

    for (const char *dash = strchr(name, '-'); dash != NULL; dash = strchr(dash + 1, '-')) {
        char *link = xasprintf("%s/../" RESULT_NAME_LINK "%s", real, dash + 1);
        ssize_t length = readlink(link, program, sizeof program);

        if (length > 0 && dash == name + strlen("tprof-") + length &&
            strncmp(dash - length, program, (size_t)length) == 0)
            unlink(link);
        free(link);
    }
    free(real);
}

static void delete_local_buffers(const char *folder)
{
    struct spool_process header;
    bool is_stranded;

    if (spool_files_header(folder, &header, &is_stranded) == HEADER_GOOD)
        spool_files_delete(folder, &header);
}

/* One rename takes the spool away whole: half of one would be finished into a smaller archive. */
static void delete_spool(const char *result, const struct spool_scan *scan)
{
    char *spool = xasprintf("%s/" SPOOL_FOLDER, result), *old = xasprintf("%s/" DISCARDED, result);

    for (size_t i = 0; i < scan->helpers.count; i++)
        delete_local_buffers(scan->helpers.items[i]);
    remove_tree(old);
    if (rename(spool, old) == 0)
        remove_tree(old);
    free(spool);
    free(old);
}

bool finish_result(const char *result, struct spool_scan *scan, char **error)
{
    for (size_t i = 0; i < scan->processes.count; i++) {
        struct scanned_process *process = &scan->processes.items[i];

        if (process->has_ended && !process->is_converted && !finish_process(process->folder, error))
            return false;
        process->is_converted |= process->has_ended;
    }
    if (!has_marker(result, scan) && !write_archive(result, scan, error))
        return false;
    if (scan->is_running)
        return true;

    char *live = xasprintf("%s/" SPOOL_LIVE, result);

    remove_tree(live);
    free(live);
    if (scan->has_job || !scan->lacks_ranks)
        remove_name_link(result);
    /* What is left is small, and lets a late process or another host's share be added. */
    if (!scan->lacks_ranks && scan->unreadable == 0)
        delete_spool(result, scan);
    return true;
}
