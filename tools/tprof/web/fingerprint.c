#include "tools/tprof/web/fingerprint.h"

#include "common/base/alloc.h"
#include "common/base/text.h"
#include "common/format/layout.h"
#include "tools/tprof/reader/trace.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The deepest files are traces.spool/processes/PROCESS/FILE. Links are followed, as the reader
 * follows them, so this also ends a loop. */
#define LEVELS 4

/* The names of an archive's files begin as its anchor's does. */
static bool is_of_result(const char *name, const char *archive)
{
    return starts_with(name, archive) || starts_with(name, "traces") ||
           starts_with(name, "samples");
}

/* A copy can keep the time of modification, but not the time of the last change of status. */
static uint64_t hash_status(const char *name, const struct stat *status)
{
    const uint64_t parts[] = {status->st_ino,
                              (uint64_t)status->st_size,
                              (uint64_t)status->st_mtim.tv_sec,
                              (uint64_t)status->st_mtim.tv_nsec,
                              (uint64_t)status->st_ctim.tv_sec,
                              (uint64_t)status->st_ctim.tv_nsec};
    uint64_t hash = text_fnv(name);

    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        hash = (hash ^ parts[i]) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 32;
    }
    return hash;
}

/* A sum does not depend on the order of the entries. */
static uint64_t hash_folder(int parent, const char *name, int level, const char *archive)
{
    int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *entries = fd >= 0 ? fdopendir(fd) : NULL;
    uint64_t sum = 0;

    for (const struct dirent *entry; entries != NULL && (entry = readdir(entries)) != NULL;) {
        struct stat status;

        if (entry->d_name[0] == '.' || (level == 1 && !is_of_result(entry->d_name, archive)) ||
            fstatat(fd, entry->d_name, &status, 0) != 0)
            continue;
        sum += hash_status(entry->d_name, &status);
        if (S_ISDIR(status.st_mode) && level < LEVELS)
            sum += hash_folder(fd, entry->d_name, level + 1, archive);
    }
    if (entries != NULL)
        closedir(entries);
    else if (fd >= 0)
        close(fd);
    return sum;
}

uint64_t result_fingerprint(const char *result)
{
    char *error = NULL, *anchor = find_anchor(result, &error) ?: xstrdup(RESULT_ANCHOR);

    *strrchr(anchor, '.') = '\0';

    uint64_t hash = hash_folder(AT_FDCWD, result, 1, basename(anchor));

    free(anchor);
    free(error);
    return hash;
}
