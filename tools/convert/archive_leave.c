/* The functions of archive.h that tprof-convert calls, on behalf of a traced process that ends. */
#include "common/format/layout.h"
#include "common/format/totals.h"
#include "tools/convert/archive.h"
#include "tools/convert/checked_files.h"
#include "tools/convert/failure.h"
#include "tools/convert/process/spool_header.h"
#include "tools/convert/result/absent.h"
#include "tools/convert/result/cleanup.h"
#include "tools/convert/result/finish.h"
#include "tools/convert/result/owner.h"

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

/* Converts one program that the process ran, and reads its header. Returns false if that has failed
 * and another host may be unable to make up for it. */
static bool convert_image(const char *folder, struct spool_process *header)
{
    char *draft = xasprintf("%s/draft", folder);
    struct spool_header found;

    spool_header_read(folder, &found);
    *header = found.file.header;

    bool is_reachable = !failure_is_noted() && header->local_folder[0] == '\0';
    bool is_done =
        !failure_is_noted() && (!converts_itself(header) || finish_process(folder, draft));

    free(draft);
    return is_done || is_reachable;
}

/* Converts the programs that this process ran before its last exec, and then the last one. */
static bool convert_images(const char *result, const char *process, struct spool_process *header)
{
    size_t stem = strcspn(process, ".");
    unsigned long last = process[stem] != '\0' ? strtoul(process + stem + 1, NULL, 10) : 0;
    bool may_leave = true;

    for (unsigned long image = 0; image <= last; image++) {
        char *folder =
            xasprintf("%s/" SPOOL_PROCESSES "/%.*s.%lu", result, (int)stem, process, image);

        may_leave &= convert_image(folder, header);
        free(folder);
    }
    return may_leave;
}

/* Removes the process's token, and returns whether it is the last to end. Of the processes with a
 * token, that is the one whose rmdir of `live` succeeds. A process without one may end later still,
 * when the folder has gone. */
static bool leave_live_folder(const char *result, const char *process)
{
    char *live = xasprintf("%s/" SPOOL_LIVE, result);
    char *token = xasprintf("%s/%.*s", live, (int)strcspn(process, "."), process);
    bool had_token = unlink(token) == 0, is_last = false;

    if (!had_token)
        failure_note_unless_absent("delete", token);
    if (!failure_is_noted()) {
        is_last = rmdir(live) == 0 || (errno == ENOENT && !had_token);
        if (!is_last && errno != ENOTEMPTY && errno != EEXIST)
            failure_note_unless_absent("delete", live);
    }
    free(token);
    free(live);
    return is_last;
}

static void finish_as_the_last(const char *folder, const struct spool_process *header,
                               bool *finished)
{
    bool had_anchor = checked_exists(folder, RESULT_ANCHOR);
    enum absence absence = absent_ranks(folder, header);

    if (absence == ABSENT_FEW)
        finish_result(folder, FINISHER_PROGRAM, FINISH_WHAT_HAS_ENDED, finished);
    else if (absence == ABSENT_ELSEWHERE)
        cleanup_name_link(folder);
    *finished = (*finished || absence == ABSENT_ELSEWHERE) && !had_anchor;
    cleanup_remains_later(folder);
}

static void finish_if_all_ended(const char *folder, bool *finished)
{
    bool had_anchor = checked_exists(folder, RESULT_ANCHOR);

    finish_result(folder, FINISHER_PROGRAM, FINISH_IF_ALL_ENDED, finished);
    *finished = *finished && !had_anchor;
    cleanup_remains_later(folder);
}

bool archive_leave(const char *folder, const char *process, bool *finished, char **error)
{
    /* The program may have changed its umask. */
    struct own_rights rights = owner_adopt(folder);
    struct spool_process header;

    *finished = false;
    /* A token that stays keeps other hosts from finishing without this host's buffers. */
    if (convert_images(folder, process, &header) && leave_live_folder(folder, process))
        finish_as_the_last(folder, &header, finished);
    /* A traced script also tries when tokens are left, because the ranks that it started may have
     * died without removing theirs. */
    else if (!failure_is_noted() && header.is_root && header.slots == 1)
        finish_if_all_ended(folder, finished);
    else if (failure_is_noted())
        finish_excuse_failure(folder);
    owner_restore(rights);
    *error = failure_take();
    return *error == NULL;
}

double archive_detail_share(const char *folder)
{
    int fd = checked_open(folder, RESULT_TOTALS "/" TOTALS_INDEX);
    struct totals_index head;
    bool is_summed = fd >= 0 && read(fd, &head, sizeof head) == sizeof head && head.length > 0;

    if (fd >= 0)
        close(fd);
    failure_forget();
    return is_summed ? (double)head.detail / (double)head.length : 1;
}

bool archive_may_warn(const char *folder)
{
    char *marker = xasprintf("%s/" SPOOL_WARNED, folder);
    bool is_first = mknod(marker, S_IFREG | 0644, 0) == 0 || errno != EEXIST;

    free(marker);
    return is_first;
}
