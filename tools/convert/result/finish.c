#include "tools/convert/result/finish.h"

#include "common/base/files.h"
#include "common/base/sort.h"
#include "common/format/layout.h"
#include "tools/convert/digest.h"
#include "tools/convert/merge/merge.h"
#include "tools/convert/otf2_output.h"
#include "tools/convert/process/conversion.h"
#include "tools/convert/result/cleanup.h"
#include "tools/convert/result/install.h"
#include "tools/convert/result/lock.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define DRAFT SPOOL_FOLDER "/draft"
/* An empty marker file, whose name ends in the number of processes that the archive holds.
 * Stored spools have this name. */
#define MERGED_MARKER SPOOL_FOLDER "/assembled-%zu"

bool finish_process(const char *folder, char **error)
{
    int lock = lock_process(folder);
    bool is_done = digest_exists(folder) || convert_process(folder, folder, false, error);

    lock_release(lock);
    return is_done;
}

static char *marker_path(const char *result, const struct spool_scan *scan)
{
    size_t converted = 0;

    EACH (process, scan->processes)
        converted += process->is_converted;
    return xasprintf("%s/" MERGED_MARKER "%s", result, converted, scan->has_kept ? "" : "-helpers");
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
    EACH (process, scan->processes)
        if (!process->is_converted)
            return false;
    return has_marker(result, scan);
}

static bool replace_archive(const char *result, const struct spool_scan *scan, char **error)
{
    char *draft = xasprintf("%s/" DRAFT, result), *marker = marker_path(result, scan);
    char **folders = xcalloc(scan->processes.count, sizeof *folders);
    size_t count = 0;

    EACH (process, scan->processes)
        if (process->is_converted)
            folders[count++] = process->folder;
    remove_tree(draft);

    bool is_done = merge_processes(folders, count, scan->unreadable, draft, error);

    if (is_done && !install_archive(result, draft)) {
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

bool finish_scanned(const char *result, struct spool_scan *scan, char **error)
{
    EACH (process, scan->processes) {
        if (process->has_ended && !process->is_converted && !finish_process(process->folder, error))
            return false;
        process->is_converted |= process->has_ended;
    }
    if (!has_marker(result, scan) && !replace_archive(result, scan, error))
        return false;
    if (!scan->is_running)
        cleanup_result(result, scan);
    return true;
}

static bool scan_and_finish(const char *result, enum finish_mode mode, bool *is_written,
                            char **error)
{
    struct spool_scan scan;
    bool is_done = true;

    if (!spool_scan_read(&scan, result, mode == FINISH_RUN_IS_OVER, error))
        return false;
    if (scan.is_running && mode == FINISH_RUN_IS_OVER) {
        *error = xstrdup("the run is still alive on this host; `tprof info` shows where it stands");
        is_done = false;
    } else if (!scan.is_running || mode == FINISH_WHAT_HAS_ENDED) {
        bool was_current = finish_is_current(result, &scan);

        is_done = finish_scanned(result, &scan, error);
        *is_written = is_done && !was_current;
    }
    spool_scan_free(&scan);
    return is_done;
}

bool finish_result(const char *result, enum finish_mode mode, bool *is_written, char **error)
{
    int lock = lock_spool(result, true);

    *is_written = false;

    bool is_done = !spool_exists(result) || scan_and_finish(result, mode, is_written, error);

    lock_release(lock);
    return is_done;
}
