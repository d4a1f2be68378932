/* The functions of archive.h that tprof calls, to read a result or to finish it. */
#include "tools/convert/archive.h"

#include "common/base/files.h"
#include "common/format/layout.h"
#include "tools/convert/failure.h"
#include "tools/convert/merge/merge.h"
#include "tools/convert/result/cleanup.h"
#include "tools/convert/result/finish.h"
#include "tools/convert/result/import.h"
#include "tools/convert/result/owner.h"
#include "tools/convert/result/same_launch.h"
#include "tools/convert/result/scratch.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

/* How often a reader starts again because the run has changed its spool under it. */
#define MAX_READS 8

bool archive_has_spool(const char *folder)
{
    bool exists = spool_exists(folder);

    failure_forget();
    return exists;
}

/* Returns true if no failure is noted. Otherwise moves it to `*error`, after the result's name. */
static bool conclude(const char *folder, char **error)
{
    char *cause = failure_take();

    *error = cause != NULL ? xasprintf("%s: %s", folder, cause) : NULL;
    free(cause);
    return *error == NULL;
}

static void make_copy(const char *folder, const struct spool_scan *scan, struct archive_view *view)
{
    view->scratch = scratch_new();
    if (view->scratch == NULL) {
        failure_note("there is no room for a copy to read (%s); set TMPDIR", strerror(errno));
        return;
    }

    struct merge merge = {.result = folder,
                          .target = view->scratch,
                          .unreadable = scan->unreadable,
                          .is_temporary = true};
    char *draft = xasprintf("%s/draft", view->scratch);

    if (import_processes(view->scratch, scan, draft, &merge.folders))
        merge_processes(&merge);
    names_free(&merge.folders);
    free(draft);
}

/* Ranks without MPI may run one after the other, and each replaces the archive when it ends. If
 * there is no room for a copy, the archive is read in place all the same. */
static void copy_if_ranks_may_follow(const char *folder, const struct spool_scan *scan,
                                     struct archive_view *view)
{
    if (scan->has_job || !scan->lacks_ranks || failure_is_noted())
        return;
    view->scratch = scratch_new();
    if (view->scratch != NULL && !import_archive(view->scratch, folder)) {
        failure_forget();
        archive_close(view);
    }
    if (spool_scan_is_outdated(scan, folder))
        failure_note("it changed while it was read");
}

/* Makes a copy unless the archive is current and will stay as it is. No lock is taken. Returns
 * false if that failed, and the run has changed its spool meanwhile. */
static bool copy_unless_final(const char *folder, struct archive_view *view)
{
    struct spool_scan scan = {0};
    bool is_settled = true;

    if (spool_exists(folder) && spool_scan_read(&scan, folder, false)) {
        if (scan.is_running || !finish_is_current(folder, &scan))
            make_copy(folder, &scan, view);
        else
            copy_if_ranks_may_follow(folder, &scan, view);
    }
    if (failure_is_noted())
        is_settled = spool_exists(folder) && !spool_scan_is_outdated(&scan, folder);
    spool_scan_free(&scan);
    return is_settled;
}

/* A failure is no error here: if the disk is full, a copy in the scratch folder can still be read.
 */
static void try_to_finish(const char *folder)
{
    struct own_rights rights = owner_adopt(folder);
    bool is_written;

    if (!failure_is_noted())
        finish_result(folder, FINISHER_REPORT, FINISH_IF_ALL_ENDED, &is_written);
    owner_restore(rights);
    failure_forget();
}

bool archive_open(const char *folder, struct archive_view *view, char **error)
{
    *view = (struct archive_view){0};
    signal(SIGXFSZ, SIG_IGN);
    if (owner_is_us(folder))
        try_to_finish(folder);
    for (int reads = 1; !copy_unless_final(folder, view) && reads < MAX_READS; reads++) {
        failure_forget();
        archive_close(view);
    }
    if (!conclude(folder, error)) {
        archive_close(view);
        return false;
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

static void import_shares(const char *const *folders, size_t count)
{
    const char *result = folders[0];
    struct result_lock lock;

    if (!lock_take(&lock, result, FINISHER_COMMAND))
        failure_note("%s is not one host's share of a run", result);
    else
        same_launch_check(folders, count, lock.draft);
    for (size_t i = 1; i < count && !failure_is_noted(); i++)
        import_share(result, folders[i], lock.draft);
    lock_release(&lock);
}

bool archive_finish(const char *const *folders, size_t count, char **error)
{
    const char *result = folders[0];
    struct own_rights rights = owner_adopt(result);
    bool is_written;

    signal(SIGXFSZ, SIG_IGN);
    if (!spool_exists(result) && !checked_exists(result, RESULT_ANCHOR))
        failure_note("there is no result to finish");
    if (count > 1 && !failure_is_noted())
        import_shares(folders, count);
    if (!failure_is_noted())
        finish_result(result, FINISHER_COMMAND, FINISH_RUN_IS_OVER, &is_written);
    cleanup_remains(result);
    owner_restore(rights);
    return conclude(result, error);
}
