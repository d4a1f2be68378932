#include "tools/tprof/cli/result.h"

#include "common/base/files.h"
#include "common/base/sort.h"
#include "common/format/layout.h"
#include "tools/convert/archive.h"
#include "tools/tprof/cli/command.h"

#include <dirent.h>
#include <string.h>
#include <sys/stat.h>

/* The length of the key in a result's name. */
#define KEY_DIGITS 8

bool result_is_unfinished(const char *folder)
{
    return archive_has_spool(folder);
}

bool result_glance(const char *folder, struct spool_glance *glance, char **error)
{
    return archive_glance(folder, glance, error);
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

/* Returns zero if `folder` holds no result. */
static struct timespec start_of_run(const char *folder)
{
    char *dated =
        xasprintf("%s/%s", folder, result_is_unfinished(folder) ? SPOOL_KEY : RESULT_EVENTS);
    struct stat status;

    if (!is_result(folder) || stat(dated, &status) != 0)
        status.st_mtim = (struct timespec){0};
    free(dated);
    return status.st_mtim;
}

/* A run that finds the result `base` taken goes to base-KEY or base-KEY-N. */
static bool is_diverted_from(const char *name, const char *base)
{
    size_t length = strlen(base);

    if (strncmp(name, base, length) != 0 || name[length] != '-' ||
        strspn(name + length + 1, "0123456789abcdef") != KEY_DIGITS)
        return false;

    const char *rest = name + length + 1 + KEY_DIGITS;

    return *rest == '\0' || (*rest == '-' && rest[1 + strspn(rest + 1, "0123456789")] == '\0');
}

void result_warn_of_newer(const char *path)
{
    char *base = xstrdup(path), *newer = NULL;

    for (size_t length = strlen(base); length > 1 && base[length - 1] == '/'; length--)
        base[length - 1] = '\0';

    char *parent = xasprintf("%.*s", (int)(basename(base) - base), base);
    DIR *entries = is_result(base) ? opendir(*parent != '\0' ? parent : ".") : NULL;
    struct timespec latest = start_of_run(base);

    for (const struct dirent *entry; entries != NULL && (entry = readdir(entries)) != NULL;) {
        if (!is_diverted_from(entry->d_name, basename(base)))
            continue;

        char *other = xasprintf("%s%s", parent, entry->d_name);
        struct timespec start = start_of_run(other);

        if (is_later(start, latest)) {
            free(newer);
            newer = xstrdup(other);
            latest = start;
        }
        free(other);
    }
    if (newer != NULL)
        fail(STATUS_OK, "%s holds an earlier run; the newest result beside it is %s", base, newer);
    if (entries != NULL)
        closedir(entries);
    free(newer);
    free(parent);
    free(base);
}

char *find_default_result(void)
{
    const char *named = getenv("TPROF_DIR");

    if (named != NULL && *named != '\0') {
        result_warn_of_newer(named);
        return xstrdup(named);
    }

    char *newest = is_result(".") ? xstrdup(".") : newest_result();

    if (newest == NULL)
        fail(STATUS_BAD_RESULT, "there is no result in this folder; name one, or record one with "
                                "tracerun PROGRAM");
    return newest;
}
