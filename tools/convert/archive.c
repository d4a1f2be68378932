#include "tools/convert/archive.h"

#include "common/base/files.h"
#include "common/format/layout.h"
#include "tools/convert/process/stream_reader.h"
#include "tools/convert/result/finish.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_KEY 64

bool archive_has_spool(const char *folder)
{
    return file_exists(folder, SPOOL_KEY) || file_exists(folder, SPOOL_PROCESSES);
}

/* Puts the result's name in front of `*error`, and returns false. */
static bool fail(const char *folder, char **error)
{
    char *cause = *error;

    *error = xasprintf("%s: %s", folder, cause);
    free(cause);
    return false;
}

static bool import_all(const char *result, const struct spool_scan *scan, char **error)
{
    for (size_t i = 0; i < scan->processes.count; i++)
        if (!finish_import(result, &scan->processes.items[i], error))
            return false;
    return true;
}

/* With `needs_all_ended`, nothing is done while some process may be alive. */
static bool finish(const char *folder, bool is_over, bool needs_all_ended, bool *is_written,
                   char **error)
{
    int lock = finish_lock(folder, true);
    struct spool_scan scan;
    bool is_done = true;

    *is_written = false;
    if (archive_has_spool(folder) && (is_done = spool_scan_read(&scan, folder, is_over, error))) {
        if (scan.is_running && is_over) {
            *error =
                xstrdup("the run is still alive on this host; `tprof info` shows where it stands");
            is_done = false;
        } else if (!scan.is_running || !needs_all_ended) {
            bool was_current = finish_is_current(folder, &scan);

            is_done = finish_result(folder, &scan, error);
            *is_written = is_done && !was_current;
        }
        spool_scan_free(&scan);
    }
    finish_unlock(lock);
    return is_done;
}

static bool take_snapshot(const struct spool_scan *scan, struct archive_view *view, char **error)
{
    struct spool_scan copy;

    view->scratch = make_scratch_folder();
    if (view->scratch == NULL) {
        *error = xasprintf("there is no room for a copy to read (%s); set TMPDIR", strerror(errno));
        return false;
    }
    if (!import_all(view->scratch, scan, error) ||
        !spool_scan_read(&copy, view->scratch, true, error))
        return false;
    copy.unreadable = scan->unreadable;

    bool is_done = finish_result(view->scratch, &copy, error);

    spool_scan_free(&copy);
    return is_done;
}

static bool read_as_it_is(const char *folder, struct archive_view *view, char **error)
{
    int lock = finish_lock(folder, false);
    struct spool_scan scan;
    bool is_done = true;

    if (archive_has_spool(folder) && (is_done = spool_scan_read(&scan, folder, false, error))) {
        if (!finish_is_current(folder, &scan))
            is_done = take_snapshot(&scan, view, error);
        spool_scan_free(&scan);
    }
    finish_unlock(lock);
    return is_done;
}

/* Only a look: the lock would keep a live run's new processes waiting. */
static bool has_ended(const char *folder)
{
    struct spool_scan scan;
    char *error = NULL;
    bool is_ended = spool_scan_read(&scan, folder, false, &error) && !scan.is_running;

    spool_scan_free(&scan);
    free(error);
    return is_ended;
}

bool archive_open(const char *folder, struct archive_view *view, char **error)
{
    char *spool = xasprintf("%s/" SPOOL_FOLDER, folder);
    bool can_write = access(folder, W_OK) == 0 && access(spool, W_OK) == 0;

    free(spool);
    *view = (struct archive_view){0};
    *error = NULL;
    signal(SIGXFSZ, SIG_IGN);
    /* Where the disk is full, a copy elsewhere can still be read. */
    if (can_write && has_ended(folder) &&
        !finish(folder, false, true, &view->finished_now, error)) {
        free(*error);
        *error = NULL;
    }
    if (!read_as_it_is(folder, view, error)) {
        archive_close(view);
        return fail(folder, error);
    }
    view->anchor = xasprintf("%s/" RESULT_ANCHOR, view->scratch != NULL ? view->scratch : folder);
    return true;
}

void archive_close(struct archive_view *view)
{
    if (view->scratch != NULL)
        remove_tree(view->scratch);
    free(view->scratch);
    free(view->anchor);
    *view = (struct archive_view){0};
}

static char *key_of(const char *folder)
{
    char *path = xasprintf("%s/" SPOOL_KEY, folder), *key = read_file(path, MAX_KEY, NULL);

    free(path);
    return key;
}

static bool join(const char *result, const char *share, char **error)
{
    char *ours = key_of(result), *theirs = key_of(share);
    struct spool_scan scan = {0};
    bool is_done = false;

    if (ours == NULL || theirs == NULL)
        *error = xasprintf("%s is not one host's share of a run", ours == NULL ? result : share);
    else if (strcmp(ours, theirs) != 0)
        *error = xasprintf("%s is from another run", share);
    else
        is_done = spool_scan_read(&scan, share, true, error) && import_all(result, &scan, error);
    spool_scan_free(&scan);
    free(ours);
    free(theirs);
    return is_done;
}

bool archive_finish(const char *const *folders, size_t count, char **error)
{
    const char *result = folders[0];
    bool is_done = true, is_written;

    *error = NULL;
    signal(SIGXFSZ, SIG_IGN);
    if (!archive_has_spool(result) && !file_exists(result, RESULT_ANCHOR)) {
        *error = xstrdup("there is no result to finish");
        return fail(result, error);
    }

    int lock = finish_lock(result, true);

    for (size_t i = 1; is_done && i < count; i++)
        is_done = join(result, folders[i], error);
    finish_unlock(lock);
    return (is_done && finish(result, true, false, &is_written, error)) || fail(result, error);
}

/* A helper's spool can wait for the end of the run, unless only this host reaches its buffers. */
static bool converts_itself(const struct spool_process *header)
{
    return header->is_kept || header->local_folder[0] != '\0';
}

/* The programs that this process ran before its last exec. */
static void collect_predecessors(const char *folder, const char *process)
{
    size_t stem = strcspn(process, ".");
    unsigned long images = process[stem] != '\0' ? strtoul(process + stem + 1, NULL, 10) : 0;

    for (unsigned long image = 0; image < images; image++) {
        char *earlier =
            xasprintf("%s/" SPOOL_PROCESSES "/%.*s.%lu", folder, (int)stem, process, image);
        struct spool_process header;
        char *error = NULL;
        bool is_stranded;

        /* Whoever finishes the archive meets a failure again, and reports it. */
        if (spool_files_header(earlier, &header, &is_stranded) == HEADER_GOOD &&
            converts_itself(&header))
            finish_process(earlier, &error);
        free(error);
        free(earlier);
    }
}

bool archive_leave(const char *folder, const char *process, bool *finished, char **error)
{
    char *own = xasprintf("%s/" SPOOL_PROCESSES "/%s", folder, process);
    char *live = xasprintf("%s/" SPOOL_LIVE, folder);
    char *token = xasprintf("%s/%.*s", live, (int)strcspn(process, "."), process);
    bool had_anchor = file_exists(folder, RESULT_ANCHOR), is_stranded, is_done = true;
    struct spool_process header;

    *error = NULL;
    *finished = false;
    collect_predecessors(folder, process);
    spool_files_header(own, &header, &is_stranded);
    if (converts_itself(&header))
        is_done = finish_process(own, error);
    unlink(token);
    if (is_done && (rmdir(live) == 0 || errno == ENOENT))
        is_done = finish(folder, false, false, finished, error);
    /* The ranks that a traced script started may have died with their tokens. */
    else if (is_done && header.is_root && header.slots == 1)
        is_done = finish(folder, false, true, finished, error);
    *finished = *finished && !had_anchor;
    free(token);
    free(live);
    free(own);
    return is_done;
}

bool archive_may_warn(const char *folder)
{
    char *marker = xasprintf("%s/" SPOOL_WARNED, folder);
    bool is_first = mknod(marker, S_IFREG | 0666, 0) == 0 || errno != EEXIST;

    free(marker);
    return is_first;
}
