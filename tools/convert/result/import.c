#include "tools/convert/result/import.h"

#include "common/base/files.h"
#include "common/base/sort.h"
#include "common/format/core.h"
#include "common/format/layout.h"
#include "tools/convert/digest.h"
#include "tools/convert/failure.h"
#include "tools/convert/process/conversion.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static bool copy_event_files(const char *from, const char *to, const struct records *digest)
{
    struct record record;
    bool is_copied = true;

    for (size_t cursor = 0; is_copied && records_next(digest, &cursor, &record);) {
        const struct spool_location *location = RECORD_AS(&record, struct spool_location);
        char name[32];

        if (record.kind == SPOOL_LOCATION && location != NULL) {
            snprintf(name, sizeof name, "%" PRIu32 ".evt", location->stream);
            is_copied = checked_copy(from, to, name);
        } else if (record.kind == SPOOL_SUMMED) {
            is_copied = checked_copy(from, to, SPOOL_TOTALS);
        }
    }
    return is_copied;
}

/* A damaged digest is copied as it is. The merge will count that process as unreadable. */
static bool copy_converted(const char *from, const char *to, const char *draft)
{
    struct spool_process header;
    struct records digest;

    digest_read(from, &header, &digest);

    bool is_copied = !failure_is_noted() && copy_event_files(from, to, &digest) &&
                     checked_make_folder(draft, "") && checked_copy(from, draft, SPOOL_DIGEST) &&
                     checked_move(draft, to, SPOOL_DIGEST);

    remove_tree(draft);
    records_free(&digest);
    return is_copied;
}

static bool import_into(const char *target, const struct scanned_process *process,
                        const char *draft)
{
    if (!process->is_converted) {
        if (convert_process(process->folder, target, draft, !process->has_ended))
            return true;
        /* The process may have ended and converted its own spool while we read it. */
        if (!digest_exists(process->folder))
            return false;
        failure_forget();
    }
    return copy_converted(process->folder, target, draft);
}

bool import_processes(const char *result, const struct spool_scan *scan, const char *draft,
                      name_array *folders)
{
    bool is_done =
        checked_make_folder(result, SPOOL_FOLDER) && checked_make_folder(result, SPOOL_PROCESSES);

    for (size_t i = 0; is_done && i < scan->processes.count; i++) {
        const struct scanned_process *process = &scan->processes.items[i];
        char *target = xasprintf("%s/" SPOOL_PROCESSES "/%s", result, process->name);

        *ARRAY_ADD(*folders) = target;
        is_done =
            digest_exists(target) || (checked_make_folder(target, "") && !failure_is_noted() &&
                                      import_into(target, process, draft));
    }
    return is_done;
}

static bool copy_folder(const char *from, const char *to, const char *name)
{
    char *source = xasprintf("%s/%s", from, name), *target = xasprintf("%s/%s", to, name);
    name_array files = checked_list(source);
    bool is_copied = checked_make_folder(to, name);

    EACH (file, files)
        is_copied =
            is_copied && (checked_exists(target, *file) || checked_copy(source, target, *file));
    names_free(&files);
    free(source);
    free(target);
    return is_copied;
}

bool import_share(const char *result, const char *share, const char *draft)
{
    struct spool_scan scan = {0};
    name_array folders = {0};
    bool is_done =
        spool_scan_read(&scan, share, true) && import_processes(result, &scan, draft, &folders) &&
        copy_folder(share, result, SPOOL_NOTES) && copy_folder(share, result, SPOOL_MODULES);

    names_free(&folders);
    spool_scan_free(&scan);
    return is_done;
}

bool import_archive(const char *target, const char *result)
{
    if (checked_exists(result, "samples.otf2") && copy_folder(result, target, "samples") &&
        checked_copy(result, target, "samples.def"))
        checked_copy(result, target, "samples.otf2");
    if (checked_exists(result, RESULT_TOTALS))
        copy_folder(result, target, RESULT_TOTALS);
    return copy_folder(result, target, RESULT_EVENTS) &&
           checked_copy(result, target, "traces.def") &&
           checked_copy(result, target, RESULT_ANCHOR) && !failure_is_noted();
}
