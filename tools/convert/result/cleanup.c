#include "tools/convert/result/cleanup.h"

#include "common/base/files.h"
#include "common/base/sort.h"
#include "common/format/layout.h"
#include "tools/convert/failure.h"
#include "tools/convert/process/spool_files.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/select.h>
#include <unistd.h>

#define DISCARDED SPOOL_FOLDER ".old"
/* How long to wait for others to close the spool's files. A watcher is about to. */
#define SHORT_PATIENCE_MS 500
#define LONG_PATIENCE_MS 30000

/* The pauses double, so that a folder which stays costs few tries. */
static void remove_patiently(const char *folder, unsigned patience_ms)
{
    for (unsigned pause_ms = 1; !remove_tree(folder) && 2 * pause_ms <= patience_ms; pause_ms *= 2)
        poll(NULL, 0, (int)pause_ms);
}

void cleanup_remains(const char *result)
{
    char *old = xasprintf("%s/" DISCARDED, result);

    remove_tree(old);
    free(old);
}

void cleanup_remains_later(const char *result)
{
    char *old = xasprintf("%s/" DISCARDED, result);

    if (access(old, F_OK) == 0 && fork() == 0) {
        /* A launcher waits for the program's pipes to close. */
        for (int fd = 0; fd < FD_SETSIZE; fd++)
            close(fd);
        setsid();
        remove_patiently(old, LONG_PATIENCE_MS);
        _exit(0);
    }
    free(old);
}

/* A result named "tprof-PROGRAM-KEY" has a symbolic link ".tprof-KEY" beside it, whose target is
 * "PROGRAM". A program's name may contain dashes, so each dash is tried as the start of the key. */
void cleanup_name_link(const char *result)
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
    struct spool_header found;
    struct spool_files files;

    if (spool_header_read(folder, &found) != HEADER_GOOD ||
        found.file.header.local_folder[0] == '\0')
        return;
    spool_files_open(&files, folder, &found, false);
    spool_files_delete(&files);
    spool_files_close(&files);
}

static void remove_stale_tokens(const char *result, const struct spool_scan *scan)
{
    EACH (token, scan->stale_tokens) {
        char *path = xasprintf("%s/" SPOOL_LIVE "/%s", result, *token);

        if (unlink(path) != 0)
            failure_note_unless_absent("delete", path);
        free(path);
    }
}

/* Returns false if a process has a token in the folder. */
static bool remove_live_folder(const char *result)
{
    char *live = xasprintf("%s/" SPOOL_LIVE, result);
    bool is_gone = rmdir(live) == 0 || errno == ENOENT;

    if (!is_gone && errno != ENOTEMPTY && errno != EEXIST)
        failure_note_errno("delete", live);
    free(live);
    return is_gone;
}

/* Whether a process that belongs in the archive has entered since `scan`. */
static bool has_newcomer(const char *result, const struct spool_scan *scan)
{
    struct spool_scan again;

    if (!spool_scan_is_outdated(scan, result))
        return false;

    bool has_one = !spool_scan_read(&again, result, scan->is_over) || again.is_running ||
                   again.processes.count != scan->processes.count ||
                   again.has_kept != scan->has_kept;

    spool_scan_free(&again);
    return has_one;
}

/* An entering process makes its token or folder and then looks for the marker, and we do it the
 * other way round. So either it finds the spool closed, or we find it. Neither has to wait. */
static bool close_spool(const char *result, const struct spool_scan *scan,
                        const struct result_lock *lock)
{
    char *marker = xasprintf("%s/" SPOOL_CLOSED, result);
    bool is_closed = checked_make_marker(result, SPOOL_CLOSED) && remove_live_folder(result) &&
                     !has_newcomer(result, scan) && !failure_is_noted();

    if (!is_closed && !lock_is_lost(lock))
        unlink(marker);
    free(marker);
    return is_closed;
}

/* The spool is renamed before it is deleted. If we were killed halfway through deleting it in
 * place, the next reader would finish the remains into an archive that lacks processes. */
static void delete_spool(const char *result, const struct spool_scan *scan,
                         const struct result_lock *lock)
{
    char *spool = xasprintf("%s/" SPOOL_FOLDER, result), *old = xasprintf("%s/" DISCARDED, result);

    EACH (helper, scan->helpers)
        delete_local_buffers(*helper);
    remove_tree(old);
    if (lock_confirm(lock) && (rename(spool, old) == 0 || failure_note_errno("delete", spool)))
        remove_patiently(old, SHORT_PATIENCE_MS);
    free(spool);
    free(old);
}

void cleanup_result(const char *result, const struct spool_scan *scan,
                    const struct result_lock *lock)
{
    remove_stale_tokens(result, scan);
    if (scan->has_job || !scan->lacks_ranks)
        cleanup_name_link(result);
    /* A converted spool is small. Keeping it lets a late process, or the processes of another host,
     * be added to the archive. */
    if (scan->lacks_ranks || scan->unreadable > 0)
        remove_live_folder(result);
    else if (close_spool(result, scan, lock))
        delete_spool(result, scan, lock);
}
