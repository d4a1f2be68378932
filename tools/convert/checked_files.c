#include "tools/convert/checked_files.h"

#include "common/base/files.h"
#include "common/base/sort.h"
#include "tools/convert/failure.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

bool checked_exists(const char *folder, const char *name)
{
    char *path = xasprintf("%s/%s", folder, name);
    bool exists = access(path, F_OK) == 0;

    if (!exists)
        failure_note_unless_absent("read", path);
    free(path);
    return exists;
}

int checked_open(const char *folder, const char *name)
{
    char *path = xasprintf("%s/%s", folder, name);
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

    if (fd < 0)
        failure_note_unless_absent("read", path);
    free(path);
    return fd;
}

char *checked_read(const char *folder, const char *name, size_t limit, size_t *size)
{
    char *path = xasprintf("%s/%s", folder, name), *bytes = read_file(path, limit, size);

    if (bytes == NULL)
        failure_note_unless_absent("read", path);
    free(path);
    return bytes;
}

name_array checked_list(const char *folder)
{
    DIR *directory = opendir(folder);
    const struct dirent *entry;
    name_array names = {0};

    while (directory != NULL && (errno = 0, entry = readdir(directory)) != NULL)
        if (entry->d_name[0] != '.')
            *ARRAY_ADD(names) = xstrdup(entry->d_name);
    if (errno != 0)
        failure_note_unless_absent("read", folder);
    if (directory != NULL)
        closedir(directory);
    return names;
}

void names_free(name_array *names)
{
    EACH (name, *names)
        free(*name);
    free(names->items);
    *names = (name_array){0};
}

bool checked_close(FILE *file, const char *path, bool is_written)
{
    if (!is_written)
        failure_note_errno("write", path);
    if (file != NULL && fclose(file) != 0)
        return failure_note_errno("write", path);
    return is_written;
}

static bool make(const char *folder, const char *name, bool is_folder)
{
    char *path = xasprintf("%s/%s", folder, name);
    bool is_made = (is_folder ? mkdir(path, 0777) : mknod(path, S_IFREG | 0666, 0)) == 0 ||
                   errno == EEXIST || failure_note_errno("write", path);

    free(path);
    return is_made;
}

bool checked_make_folder(const char *parent, const char *name)
{
    return make(parent, name, true);
}

bool checked_make_marker(const char *folder, const char *name)
{
    return make(folder, name, false);
}

static bool transfer(const char *from, const char *to, const char *name, bool keeps_source)
{
    char *source = xasprintf("%s/%s", from, name), *target = xasprintf("%s/%s", to, name);
    bool is_done = (keeps_source ? link_or_copy(source, target) : rename(source, target) == 0) ||
                   failure_note_errno(keeps_source ? "copy" : "move", source);

    free(source);
    free(target);
    return is_done;
}

bool checked_move(const char *from, const char *to, const char *name)
{
    return transfer(from, to, name, false);
}

bool checked_copy(const char *from, const char *to, const char *name)
{
    return transfer(from, to, name, true);
}
