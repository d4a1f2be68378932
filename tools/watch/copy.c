#include "tools/watch/copy.h"

#include "common/base/alloc.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#define PART_SIZE ((size_t)8 << 20)

static void forget(struct copy *copy)
{
    free(copy->path);
    free(copy->draft);
    *copy = (struct copy){0};
}

/* Those who may not read the original may not read the copy. */
bool copy_begin(struct copy *copy, int from, const char *path)
{
    struct stat status;

    if (fstat(from, &status) != 0)
        return false;
    *copy = (struct copy){xstrdup(path), xasprintf("%s" COPY_DRAFT, path), from, -1, 0};
    copy->to = open(copy->draft, O_WRONLY | O_CREAT | O_EXCL, status.st_mode & 0666);
    if (copy->to < 0)
        forget(copy);
    return copy->draft != NULL;
}

bool copy_step(struct copy *copy)
{
    ssize_t size = sendfile(copy->to, copy->from, &copy->done, PART_SIZE);

    if (size > 0)
        return true;
    if (close(copy->to) != 0 || size < 0 || rename(copy->draft, copy->path) != 0)
        unlink(copy->draft);
    forget(copy);
    return false;
}

void copy_cancel(struct copy *copy)
{
    if (copy->draft == NULL)
        return;
    close(copy->to);
    unlink(copy->draft);
    forget(copy);
}
