#include "tools/tprof/cli/result.h"

#include "common/base/files.h"
#include "common/base/sort.h"
#include "common/format/layout.h"
#include "tools/convert/archive.h"
#include "tools/tprof/cli/command.h"

#include <dirent.h>
#include <string.h>
#include <sys/stat.h>

bool result_is_unfinished(const char *folder)
{
    return archive_has_spool(folder);
}

struct trace *result_open(const char *path, char **error)
{
    struct archive_view view;

    if (!result_is_unfinished(path))
        return trace_open(path, error);
    if (!archive_open(path, &view, error))
        return NULL;
    return trace_open_anchor(path, view.anchor, view.scratch, error);
}

bool result_finish(const char *const *folders, size_t count, char **error)
{
    return (count == 1 && !result_is_unfinished(folders[0])) ||
           archive_finish(folders, count, error);
}

static bool is_result(const char *folder)
{
    return file_exists(folder, RESULT_ANCHOR) || result_is_unfinished(folder);
}

static bool is_later(struct timespec a, struct timespec b)
{
    return (COMPARE(a.tv_sec, b.tv_sec) ?: COMPARE(a.tv_nsec, b.tv_nsec)) > 0;
}

static char *newest_result(void)
{
    DIR *entries = opendir(".");
    struct timespec latest = {0};
    char *newest = NULL;

    if (entries == NULL)
        return NULL;
    for (const struct dirent *entry; (entry = readdir(entries)) != NULL;) {
        struct stat status;

        if (entry->d_name[0] == '.' || stat(entry->d_name, &status) != 0 ||
            !S_ISDIR(status.st_mode) || (newest != NULL && !is_later(status.st_mtim, latest)) ||
            !is_result(entry->d_name))
            continue;
        free(newest);
        newest = xstrdup(entry->d_name);
        latest = status.st_mtim;
    }
    closedir(entries);
    return newest;
}

char *find_default_result(void)
{
    const char *named = getenv("TPROF_DIR");

    if (named != NULL && *named != '\0')
        return xstrdup(named);

    char *newest = is_result(".") ? xstrdup(".") : newest_result();

    if (newest == NULL)
        fail(STATUS_BAD_RESULT, "there is no result in this folder; name one, or record one with "
                                "tracerun PROGRAM");
    return newest;
}
