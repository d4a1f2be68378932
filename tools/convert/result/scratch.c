#include "tools/convert/result/scratch.h"

#include "common/base/alloc.h"
#include "common/base/compiler.h"
#include "common/base/endings.h"
#include "common/base/files.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

/* Another thread may still be adding files to a folder while it is deleted. */
#define DELETE_TRIES 16

/* The list only grows, so that a signal handler can walk it without a lock. */
static struct scratch {
    struct scratch *next;
    char *path;
    pid_t maker; /* a forked child must leave the folder alone */
} * folders;

static void delete_folders(void)
{
    for (const struct scratch *folder = LOAD(folders); folder != NULL; folder = folder->next)
        for (int i = 0; i < DELETE_TRIES && folder->maker == getpid(); i++)
            if (remove_tree(folder->path))
                break;
}

static void delete_at_the_end(void)
{
    at_ending_signal(delete_folders);
    atexit(delete_folders);
}

static void remember(const char *path)
{
    struct scratch *folder = xcalloc(1, sizeof *folder);

    *folder = (struct scratch){LOAD(folders), xstrdup(path), getpid()};
    while (!__atomic_compare_exchange_n(&folders, &folder->next, folder, false, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED))
        continue;
}

char *scratch_new(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    sigset_t blocked = ending_signals(), former;

    pthread_once(&once, delete_at_the_end);
    pthread_sigmask(SIG_BLOCK, &blocked, &former);

    char *path = make_scratch_folder();
    int cause = errno;

    if (path != NULL)
        remember(path);
    pthread_sigmask(SIG_SETMASK, &former, NULL);
    errno = cause;
    return path;
}
