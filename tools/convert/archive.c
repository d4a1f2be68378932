/* The functions of archive.h that tprof calls, to read a result or to finish it. */
#include "tools/convert/archive.h"

#include "common/base/files.h"
#include "common/format/layout.h"
#include "tools/convert/result/finish.h"
#include "tools/convert/result/import.h"
#include "tools/convert/result/lock.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool archive_has_spool(const char *folder)
{
    return spool_exists(folder);
}

/* Puts the result's name in front of `*error`, and returns false. */
static bool fail(const char *folder, char **error)
{
    char *cause = *error;

    *error = xasprintf("%s: %s", folder, cause);
    free(cause);
    return false;
}

static bool finish_a_copy(const struct spool_scan *scan, struct archive_view *view, char **error)
{
    struct spool_scan copy;

    view->scratch = make_scratch_folder();
    if (view->scratch == NULL) {
        *error = xasprintf("there is no room for a copy to read (%s); set TMPDIR", strerror(errno));
        return false;
    }
    if (!import_processes(view->scratch, scan, error) ||
        !spool_scan_read(&copy, view->scratch, true, error))
        return false;
    copy.unreadable = scan->unreadable;

    bool is_done = finish_scanned(view->scratch, &copy, error);

    spool_scan_free(&copy);
    return is_done;
}

static bool copy_unless_current(const char *folder, struct archive_view *view, char **error)
{
    int lock = lock_spool(folder, false);
    struct spool_scan scan;
    bool is_done = true;

    if (spool_exists(folder) && (is_done = spool_scan_read(&scan, folder, false, error))) {
        if (!finish_is_current(folder, &scan))
            is_done = finish_a_copy(&scan, view, error);
        spool_scan_free(&scan);
    }
    lock_release(lock);
    return is_done;
}

/* This scan takes no lock, because the lock would keep the new processes of a live run waiting. */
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
    bool is_written;

    free(spool);
    *view = (struct archive_view){0};
    *error = NULL;
    signal(SIGXFSZ, SIG_IGN);
    /* A failure is no error here: if the disk is full, a copy in the scratch folder can still be
     * read. */
    if (can_write && has_ended(folder) &&
        !finish_result(folder, FINISH_IF_ALL_ENDED, &is_written, error)) {
        free(*error);
        *error = NULL;
    }
    if (!copy_unless_current(folder, view, error)) {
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

bool archive_finish(const char *const *folders, size_t count, char **error)
{
    const char *result = folders[0];
    bool is_done = true, is_written;

    *error = NULL;
    signal(SIGXFSZ, SIG_IGN);
    if (!spool_exists(result) && !file_exists(result, RESULT_ANCHOR)) {
        *error = xstrdup("there is no result to finish");
        return fail(result, error);
    }

    int lock = lock_spool(result, true);

    for (size_t i = 1; is_done && i < count; i++)
        is_done = import_share(result, folders[i], error);
    lock_release(lock);
    return (is_done && finish_result(result, FINISH_RUN_IS_OVER, &is_written, error)) ||
           fail(result, error);
}
