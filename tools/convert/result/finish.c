#include "tools/convert/result/finish.h"

#include "common/base/sort.h"
#include "common/format/layout.h"
#include "tools/convert/digest.h"
#include "tools/convert/failure.h"
#include "tools/convert/merge/merge.h"
#include "tools/convert/process/conversion.h"
#include "tools/convert/result/cleanup.h"
#include "tools/convert/result/install.h"

#include <stdlib.h>

/* An empty marker file, whose name ends in the number of processes that the archive holds.
 * Stored spools have this name. */
#define MERGED_MARKER SPOOL_FOLDER "/assembled-%zu"

bool finish_process(const char *folder, const char *draft)
{
    if (failure_is_noted())
        return false;
    if (convert_process(folder, folder, draft, false))
        return true;
    /* Another process may have converted it, before or at the same time. */
    if (!digest_exists(folder))
        return false;
    failure_forget();
    return true;
}

static char *marker_name(const struct spool_scan *scan)
{
    size_t converted = 0;

    EACH (process, scan->processes)
        converted += process->is_converted;
    return xasprintf(MERGED_MARKER "%s", converted, scan->has_kept ? "" : "-helpers");
}

static bool has_marker(const char *result, const struct spool_scan *scan)
{
    char *marker = marker_name(scan);
    bool exists = checked_exists(result, marker) && checked_exists(result, RESULT_ANCHOR);

    free(marker);
    return exists;
}

bool finish_is_current(const char *result, const struct spool_scan *scan)
{
    EACH (process, scan->processes)
        if (!process->is_converted)
            return false;
    return has_marker(result, scan);
}

/* An archive that lacks a process with a damaged digest gets no marker, and its spool stays. */
static bool replace_archive(const char *result, struct spool_scan *scan,
                            const struct result_lock *lock)
{
    struct merge merge = {.result = result, .target = lock->draft, .unreadable = scan->unreadable};
    char *marker = marker_name(scan);

    EACH (process, scan->processes)
        if (process->is_converted)
            *ARRAY_ADD(merge.folders) = xstrdup(process->folder);

    bool is_done = lock_confirm(lock) && merge_processes(&merge) && install_archive(result, lock) &&
                   (merge.unreadable > scan->unreadable || checked_make_marker(result, marker));

    scan->unreadable = merge.unreadable;
    names_free(&merge.folders);
    free(marker);
    return is_done;
}

static void finish_scanned(const char *result, struct spool_scan *scan,
                           const struct result_lock *lock, bool *is_written)
{
    EACH (process, scan->processes) {
        if (process->has_ended && !process->is_converted &&
            !(lock_confirm(lock) && finish_process(process->folder, lock->draft)))
            return;
        process->is_converted |= process->has_ended;
    }
    if (!has_marker(result, scan))
        *is_written = replace_archive(result, scan, lock);
    if (!scan->is_running && !failure_is_noted())
        cleanup_result(result, scan, lock);
}

/* Scans the spool, and returns whether `mode` lets it be finished. */
static bool may_finish(struct spool_scan *scan, const char *result, enum finish_mode mode)
{
    if (!spool_scan_read(scan, result, mode == FINISH_RUN_IS_OVER))
        return false;
    if (scan->is_running && mode == FINISH_RUN_IS_OVER)
        failure_note("the run is still alive on this host; `tprof info` shows where it stands");
    return !scan->is_running || mode == FINISH_WHAT_HAS_ENDED;
}

/* Whoever may have nothing to do looks first, so as to leave a live run's spool and lock alone. */
static bool has_work(const char *result, enum finish_mode mode)
{
    struct spool_scan scan = {0};
    bool is_due = mode == FINISH_WHAT_HAS_ENDED || may_finish(&scan, result, mode);

    spool_scan_free(&scan);
    return is_due;
}

void finish_excuse_failure(const char *result)
{
    char *cause = failure_take();
    bool is_finished =
        !spool_exists(result) && checked_exists(result, RESULT_ANCHOR) && !failure_is_noted();

    failure_forget();
    if (cause != NULL && !is_finished)
        failure_note("%s", cause);
    free(cause);
}

bool finish_result(const char *result, enum finisher finisher, enum finish_mode mode,
                   bool *is_written)
{
    struct result_lock lock = {0};
    struct spool_scan scan = {0};

    *is_written = false;
    if (has_work(result, mode) && lock_take(&lock, result, finisher) &&
        may_finish(&scan, result, mode))
        finish_scanned(result, &scan, &lock, is_written);
    if (failure_is_noted() && lock_is_lost(&lock)) {
        failure_forget();
        if (finisher == FINISHER_COMMAND)
            failure_note("another process has taken over finishing it");
    }
    if (failure_is_noted())
        finish_excuse_failure(result);
    lock_release(&lock);
    spool_scan_free(&scan);
    return !failure_is_noted();
}
