/* The functions of archive.h that tprof-convert calls, on behalf of a traced process that ends. */
#include "common/base/files.h"
#include "common/format/layout.h"
#include "tools/convert/archive.h"
#include "tools/convert/process/spool_files.h"
#include "tools/convert/result/finish.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A helper, such as a shell, need not convert its spool before the run ends, unless its buffers are
 * on a disk that only this host can reach. */
static bool converts_itself(const struct spool_process *header)
{
    return header->is_kept || header->local_folder[0] != '\0';
}

/* Converts the spools of the programs that this process ran before its last exec. */
static void convert_predecessors(const char *folder, const char *process)
{
    size_t stem = strcspn(process, ".");
    unsigned long images = process[stem] != '\0' ? strtoul(process + stem + 1, NULL, 10) : 0;

    for (unsigned long image = 0; image < images; image++) {
        char *earlier =
            xasprintf("%s/" SPOOL_PROCESSES "/%.*s.%lu", folder, (int)stem, process, image);
        struct spool_process header;
        char *error = NULL;
        bool is_stranded;

        /* A failure is ignored here. The process that finishes the archive tries again, and reports
         * it. */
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
    convert_predecessors(folder, process);
    spool_files_header(own, &header, &is_stranded);
    if (converts_itself(&header))
        is_done = finish_process(own, error);
    unlink(token);
    /* Each process has a token in `live`, so the one whose rmdir succeeds is the last to end. */
    if (is_done && (rmdir(live) == 0 || errno == ENOENT))
        is_done = finish_result(folder, FINISH_WHAT_HAS_ENDED, finished, error);
    /* A traced script also tries when tokens are left, because the ranks that it started may have
     * died without removing theirs. */
    else if (is_done && header.is_root && header.slots == 1)
        is_done = finish_result(folder, FINISH_IF_ALL_ENDED, finished, error);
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
