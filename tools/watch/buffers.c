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

void buffers_save(struct spool_process_file *file, const char *folder)
{
    DIR *local = opendir(file->header.local_folder);
    bool is_whole = true;

    if (local == NULL)
        return;
    for (const struct dirent *entry; (entry = readdir(local)) != NULL;)
        if (fnmatch("*.buffer", entry->d_name, 0) == 0)
            is_whole &= save_buffer(local, entry->d_name, folder);
    closedir(local);
    file->pulse.has_saved_buffers = is_whole;

    char *path = xasprintf("%s/" SPOOL_HEADER, folder);
    int fd = open(path, O_WRONLY);

    sys_write_at(fd, file, sizeof *file, 0);
    close(fd);
    free(path);
}
