#include "common/base/files.h"

#include "common/base/alloc.h"
#include "common/base/program.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static char *read_open_file(int fd, size_t limit, size_t *size)
{
    struct stat status;

    if (fstat(fd, &status) != 0)
        return NULL;
    if (!S_ISREG(status.st_mode) || (size_t)status.st_size > limit) {
        errno = S_ISREG(status.st_mode) ? EFBIG : S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
        return NULL;
    }

    char *bytes = xcalloc((size_t)status.st_size + 1, 1);
    size_t done = 0;
    ssize_t got;

    while ((got = read(fd, bytes + done, (size_t)status.st_size - done)) > 0)
        done += (size_t)got;
    if (got < 0) {
        free(bytes);
        return NULL;
    }
    if (size != NULL)
        *size = done;
    return bytes;
}

char *read_file(const char *path, size_t limit, size_t *size)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

    if (fd < 0)
        return NULL;

    char *bytes = read_open_file(fd, limit, size);
    int cause = errno;

    close(fd);
    errno = cause;
    return bytes;
}

bool file_exists(const char *folder, const char *name)
{
    char *path = xasprintf("%s/%s", folder, name);
    bool exists = access(path, F_OK) == 0;

    free(path);
    return exists;
}

bool is_passing_error(int error)
{
    static const int passing[] = {EIO,    ESTALE, EMFILE,    ENFILE,   ENOSPC,    EDQUOT,   ENOMEM,
                                  EAGAIN, EINTR,  ETIMEDOUT, ENOTCONN, ESHUTDOWN, EREMOTEIO};

    for (size_t i = 0; i < COUNT_OF(passing); i++)
        if (error == passing[i])
            return true;
    return false;
}

bool link_or_copy(const char *from, const char *to)
{
    if (link(from, to) == 0 || (unlink(to) == 0 && link(from, to) == 0))
        return true;

    int source = open(from, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    int target = source < 0 ? -1 : open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    ssize_t sent = -1;

    while (target >= 0 && (sent = sendfile(target, source, NULL, 1 << 30)) > 0)
        continue;
    if (source >= 0)
        close(source);
    return target >= 0 && close(target) == 0 && sent == 0;
}

static bool remove_at(int parent, const char *name, bool is_folder);

static void remove_entries(int folder)
{
    _Alignas(struct dirent64) char entries[2048];
    long size;

    while ((size = syscall(SYS_getdents64, folder, entries, sizeof entries)) > 0) {
        for (const char *at = entries; at < entries + size;) {
            const char *name = at + offsetof(struct dirent64, d_name);
            unsigned short length;

            if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
                remove_at(folder, name, at[offsetof(struct dirent64, d_type)] == DT_DIR);
            memcpy(&length, at + offsetof(struct dirent64, d_reclen), sizeof length);
            at += length;
        }
    }
}

/* `is_folder` is only a hint, which saves a call. */
static bool remove_at(int parent, const char *name, bool is_folder)
{
    if (!is_folder && (unlinkat(parent, name, 0) == 0 || errno == ENOENT))
        return true;

    int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);

    if (folder >= 0) {
        remove_entries(folder);
        close(folder);
    }
    return unlinkat(parent, name, AT_REMOVEDIR) == 0 || errno == ENOENT;
}

bool remove_tree(const char *path)
{
    return remove_at(AT_FDCWD, path, false);
}

char *make_scratch_folder(void)
{
    const char *parent = getenv("TMPDIR");
    char *path = xasprintf("%s/tprof-XXXXXX", parent != NULL && *parent ? parent : P_tmpdir);

    if (mkdtemp(path) != NULL)
        return path;
    free(path);
    return NULL;
}

char *find_program(const char *name)
{
    return program_find(name, xcalloc(program_path_size(name), 1));
}
