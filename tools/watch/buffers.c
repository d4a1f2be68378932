#include "tools/watch/buffers.h"

#include "common/base/alloc.h"
#include "common/base/sys.h"
#include "common/format/layout.h"
#include "tools/watch/copy.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>

static bool save_buffer(DIR *local, const char *name, const char *folder)
{
    char *path = xasprintf("%s/%s", folder, name);
    int from = openat(dirfd(local), name, O_RDONLY);
    struct copy copy;

    if (copy_begin(&copy, from, path))
        while (copy_step(&copy))
            continue;
    close(from);

    bool is_saved = access(path, F_OK) == 0;

    free(path);
    return is_saved;
}

static bool save_buffers(const char *local_folder, const char *folder)
{
    DIR *local = opendir(local_folder);
    bool is_whole = true;

    if (local == NULL)
        return false;
    for (const struct dirent *entry; (entry = readdir(local)) != NULL;)
        if (fnmatch("*.buffer", entry->d_name, 0) == 0)
            is_whole &= save_buffer(local, entry->d_name, folder);
    closedir(local);
    return is_whole;
}

void buffers_save(struct spool_process_file *file, const char *folder)
{
    if (!file->pulse.has_saved_buffers)
        file->pulse.has_saved_buffers = save_buffers(file->header.local_folder, folder);

    char *path = xasprintf("%s/" SPOOL_HEADER, folder);
    int fd = open(path, O_WRONLY);

    sys_write_at(fd, file, sizeof *file, 0);
    close(fd);
    free(path);
}
