#include "common/base/files.h"

#include "common/base/alloc.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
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

bool link_or_copy(const char *from, const char *to)
{
    unlink(to);
    if (link(from, to) == 0)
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

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path) != 0 && errno != ENOENT;
}

bool remove_tree(const char *path)
{
    return nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS) == 0 || errno == ENOENT;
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
    const char *folders = getenv("PATH");
    struct stat status;

    if (strchr(name, '/') != NULL)
        return xstrdup(name);
    for (const char *at = folders != NULL ? folders : "/bin:/usr/bin";; at++) {
        int length = (int)strcspn(at, ":");
        char *path = xasprintf("%.*s%s%s", length, at, length > 0 ? "/" : "", name);

        if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0)
            return path;
        free(path);
        at += length;
        if (*at == '\0')
            return xstrdup(name);
    }
}
