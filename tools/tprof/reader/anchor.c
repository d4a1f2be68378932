/* Finds the anchor file of the archive that a user names. */
#include "common/format/layout.h"
#include "tools/tprof/reader/reader.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool has_suffix(const char *path)
{
    size_t length = strlen(path);

    return length >= sizeof ANCHOR_SUFFIX &&
           strcmp(path + length - strlen(ANCHOR_SUFFIX), ANCHOR_SUFFIX) == 0;
}

/* Another tool may name its anchor as it likes. The samples alone are only a part of a result. */
static char *only_anchor_in(const char *folder)
{
    DIR *entries = opendir(folder);
    char *anchor = NULL;
    int count = 0;

    if (entries == NULL)
        return NULL;
    for (const struct dirent *entry; (entry = readdir(entries)) != NULL;)
        if (has_suffix(entry->d_name) && strcmp(entry->d_name, SAMPLES_ANCHOR) != 0 && count++ == 0)
            anchor = xasprintf("%s/%s", folder, entry->d_name);
    closedir(entries);
    if (count == 1)
        return anchor;
    free(anchor);
    return NULL;
}

static char *anchor_of_folder(const char *path, char **error)
{
    char *anchor = xasprintf("%s/" RESULT_ANCHOR, path);

    if (access(anchor, F_OK) == 0 || !means_absent(errno))
        return anchor;
    free(anchor);
    anchor = only_anchor_in(path);
    if (anchor == NULL)
        *error =
            xasprintf("%s holds no traces.otf2; name a result folder or an OTF2 anchor file", path);
    return anchor;
}

char *find_anchor(const char *path, char **error)
{
    struct stat status;

    if (stat(path, &status) != 0)
        *error =
            xasprintf("%s: %s; name a result folder or an OTF2 anchor file", path, strerror(errno));
    else if (S_ISDIR(status.st_mode))
        return anchor_of_folder(path, error);
    else if (!has_suffix(path))
        *error = xasprintf("%s is no result; name a result folder or its traces.otf2", path);
    else
        return xstrdup(path);
    return NULL;
}
