#include "tools/convert/result/install.h"

#include "common/format/layout.h"
#include "tools/convert/checked_files.h"
#include "tools/convert/failure.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

/* With the name of one of the archive's files or folders appended, this is an empty marker file
 * which says that tprof wrote the file of that name. */
#define INSTALLED SPOOL_FOLDER "/installed-"

static bool move_aside(const char *result, const char *part)
{
    char *path = xasprintf("%s/%s", result, part), *aside = xasprintf("%s.moved", path);
    struct stat status;

    if (lstat(aside, &status) == 0)
        errno = EEXIST;

    bool is_moved =
        (errno == ENOENT && rename(path, aside) == 0) || failure_note_errno("move aside", path);

    free(aside);
    free(path);
    return is_moved;
}

/* A `traces` or `samples` file or folder without our marker file belongs to the user or to the
 * program: move it aside. Our own goes into the lock, and is deleted with that. */
static bool make_way_for(const char *result, const char *part, const struct result_lock *lock)
{
    char *marker = xasprintf(INSTALLED "%s", part);
    bool exists = checked_exists(result, part), is_clear;

    if (exists && checked_exists(result, marker))
        is_clear = checked_move(result, lock->held, part);
    else
        is_clear = (!exists || (lock_confirm(lock) && move_aside(result, part))) &&
                   !failure_is_noted() && checked_make_marker(result, marker);
    free(marker);
    return is_clear;
}

/* The key was written when the run began. */
static void keep_start_time(const char *result, const char *draft)
{
    char *key = xasprintf("%s/" SPOOL_KEY, result), *dated = xasprintf("%s/" RESULT_EVENTS, draft);
    struct stat status;

    if (stat(key, &status) == 0)
        utimensat(AT_FDCWD, dated, (struct timespec[]){{.tv_nsec = UTIME_OMIT}, status.st_mtim}, 0);
    free(dated);
    free(key);
}

/* The anchor file is removed first and put in place last, so that a reader never finds an anchor
 * beside the files of another archive. */
bool install_archive(const char *result, const struct result_lock *lock)
{
    static const char *const parts[] = {"samples",     "samples.def", "samples.otf2", RESULT_TOTALS,
                                        RESULT_EVENTS, "traces.def",  RESULT_ANCHOR};
    bool is_wanted[COUNT_OF(parts)] = {[4] = true, true, true};

    is_wanted[0] = is_wanted[1] = is_wanted[2] = checked_exists(lock->draft, parts[0]);
    is_wanted[3] = checked_exists(lock->draft, RESULT_TOTALS);

    char *draft = xasprintf("%s/draft", lock->held);

    keep_start_time(result, lock->draft);

    bool is_done = !failure_is_noted() && checked_move(lock->work, lock->held, "draft");

    for (size_t i = COUNT_OF(parts); is_done && i-- > 0;)
        is_done = !is_wanted[i] || make_way_for(result, parts[i], lock);
    for (size_t i = 0; is_done && i < COUNT_OF(parts); i++)
        is_done = !is_wanted[i] || checked_move(draft, result, parts[i]);
    free(draft);
    return is_done;
}
