#include "tools/convert/result/cleanup.h"

#include "common/base/files.h"
#include "common/base/sort.h"
#include "common/format/layout.h"
#include "tools/convert/process/spool_files.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DISCARDED SPOOL_FOLDER ".old"

/* A result named "tprof-PROGRAM-KEY" has a symbolic link ".tprof-KEY" beside it, whose target is
 * "PROGRAM". A program's name may contain dashes, so each dash is tried as the start of the key. */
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

/* The spool is renamed before it is deleted. If we were killed halfway through deleting it in
 * place, the next reader would finish the remains into an archive that lacks processes. */
static void delete_spool(const char *result, const struct spool_scan *scan)
{
    char *spool = xasprintf("%s/" SPOOL_FOLDER, result), *old = xasprintf("%s/" DISCARDED, result);

    EACH (helper, scan->helpers)
        delete_local_buffers(*helper);
    remove_tree(old);
    if (rename(spool, old) == 0)
        remove_tree(old);
    free(spool);
    free(old);
}

void cleanup_result(const char *result, const struct spool_scan *scan)
{
    char *live = xasprintf("%s/" SPOOL_LIVE, result);

    remove_tree(live);
    free(live);
    if (scan->has_job || !scan->lacks_ranks)
        remove_name_link(result);
    /* A converted spool is small. Keeping it lets a late process, or the processes of another host,
     * be added to the archive. */
    if (!scan->lacks_ranks && scan->unreadable == 0)
        delete_spool(result, scan);
}
