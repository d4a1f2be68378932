#include "tools/convert/result/lock.h"

#include "common/base/alloc.h"
#include "common/format/layout.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

/* Where the file system has no locks we go on without one. The tokens in the spool's `live` folder
 * are then all that keeps two converters apart. */
static int lock_file(const char *folder, const char *name, int flags, int operation)
{
    char *path = xasprintf("%s/%s", folder, name);
    int fd = open(path, flags | O_CLOEXEC | O_NONBLOCK, 0666);

    while (fd >= 0 && flock(fd, operation) != 0 && errno == EINTR)
        continue;
    free(path);
    return fd;
}

int lock_spool(const char *result, bool is_exclusive)
{
    return is_exclusive ? lock_file(result, SPOOL_LOCK, O_RDWR | O_CREAT, LOCK_EX)
                        : lock_file(result, SPOOL_LOCK, O_RDONLY, LOCK_SH);
}

int lock_process(const char *folder)
{
    return lock_file(folder, SPOOL_HEADER, O_RDWR, LOCK_EX);
}

void lock_release(int lock)
{
    if (lock >= 0)
        close(lock);
}
