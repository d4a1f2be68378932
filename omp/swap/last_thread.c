#include "omp/swap/last_thread.h"

#include "libtrace/adapter.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

#define NAP_NS 10000000
/* The links of /proc/self/task that are no running thread of the program or of libomp: the folder's
 * own two, the main thread that has ended, and the thread that looks. */
#define OTHER_LINKS 4

static pthread_key_t main_key, worker_key;
static bool has_keys;
static atomic_ulong workers;

static void *exit_when_only_workers_are_left(void *unused)
{
    struct stat tasks;

    for (unsigned long before = workers; stat("/proc/self/task", &tasks) == 0; before = workers) {
        if (workers == before && tasks.st_nlink <= before + OTHER_LINKS)
            exit(0);
        nanosleep(&(struct timespec){.tv_nsec = NAP_NS}, NULL);
    }
    return unused;
}

/* The main thread cannot wait itself, since another may join it. The new thread takes none of the
 * program's signals, and the hold keeps it out of the result. */
static void end_main_thread(void *unused)
{
    bool is_held = tprof_hold();
    sigset_t all, before;
    pthread_t thread;

    (void)unused;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_create(&thread, NULL, exit_when_only_workers_are_left, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (is_held)
        tprof_release();
}

static void end_worker(void *unused)
{
    (void)unused;
    workers--;
}

void last_thread_prepare(void)
{
    workers = 0;
    has_keys = has_keys || (pthread_key_create(&main_key, end_main_thread) == 0 &&
                            pthread_key_create(&worker_key, end_worker) == 0);
    if (has_keys) {
        pthread_setspecific(main_key, &main_key);
        pthread_setspecific(worker_key, NULL);
    }
}

void last_thread_count_worker(void)
{
    int saved_errno = errno;

    if (has_keys && pthread_setspecific(worker_key, &worker_key) == 0)
        workers++;
    errno = saved_errno;
}
