#include "tools/convert/result/import.h"

#include "common/base/files.h"
#include "common/base/sort.h"
#include "common/format/core.h"
#include "common/format/layout.h"
#include "tools/convert/digest.h"
#include "tools/convert/otf2_output.h"
#include "tools/convert/process/conversion.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define MAX_KEY 64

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

    /* A damaged digest is copied as it is. The merge will count that process as unreadable. */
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

static bool import_process(const char *result, const struct scanned_process *process, char **error)
{
    char *target = xasprintf("%s/" SPOOL_PROCESSES "/%s", result, process->name);
    bool is_done = digest_exists(target);

    make_folder(result, SPOOL_FOLDER);
    make_folder(result, SPOOL_PROCESSES);
    mkdir(target, 0777);
    if (!is_done && !process->is_converted)
        is_done = convert_process(process->folder, target, !process->has_ended, error);
    /* A process that ends while we read it deletes its streams, but not before it has written its
     * digest. So if there is a digest now, its own converted files replace what we made. */
    if (digest_exists(process->folder) && (!is_done || !process->is_converted)) {
        free(*error);
        is_done = copy_converted(process->folder, target);
        *error = is_done ? NULL : otf2_output_failure(target);
    }
    free(target);
    return is_done;
}

bool import_processes(const char *result, const struct spool_scan *scan, char **error)
{
    EACH (process, scan->processes)
        if (!import_process(result, process, error))
            return false;
    return true;
}

/* Returns the key that identifies the launch which wrote the result, or NULL. */
static char *key_of(const char *folder)
{
    char *path = xasprintf("%s/" SPOOL_KEY, folder), *key = read_file(path, MAX_KEY, NULL);

    free(path);
    return key;
}

bool import_share(const char *result, const char *share, char **error)
{
    char *ours = key_of(result), *theirs = key_of(share);
    struct spool_scan scan = {0};
    bool is_done = false;

    if (ours == NULL || theirs == NULL)
        *error = xasprintf("%s is not one host's share of a run", ours == NULL ? result : share);
    else if (strcmp(ours, theirs) != 0)
        *error = xasprintf("%s is from another run", share);
    else
        is_done =
            spool_scan_read(&scan, share, true, error) && import_processes(result, &scan, error);
    spool_scan_free(&scan);
    free(ours);
    free(theirs);
    return is_done;
}
