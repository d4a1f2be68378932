#include "libtrace/record/suspend_threads.h"

#include "common/base/sys.h"

#include <dirent.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

/* glibc keeps this signal for itself, so no thread has it blocked. */
#define SUSPEND_SIGNAL 33
#define NAP_NS 50000000
#define NAPS_AFTER_RESUMING 20

struct kernel_action {
    void (*handler)(int);
    unsigned long flags;
    void (*restorer)(void);
    uint64_t mask;
};

static bool is_resumed;

/* This handler also runs on a sanitizer's own threads, which cannot run instrumented code. */
#if __has_attribute(disable_sanitizer_instrumentation)
__attribute__((disable_sanitizer_instrumentation))
#endif
static void
sleep_until_resumed(int number)
{
    int saved = errno;

    (void)number;
    for (int naps = 0; naps < NAPS_AFTER_RESUMING;
         naps += __atomic_load_n(&is_resumed, __ATOMIC_RELAXED))
        syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = NAP_NS}, NULL);
    errno = saved;
}

/* glibc's sigaction refuses SUSPEND_SIGNAL, so this asks the kernel directly. The kernel needs
 * glibc's code for returning from a handler, which is copied from an action that glibc has set. */
static bool install_handler(void)
{
    struct kernel_action action = {0};

    signal(SIGCHLD, SIG_DFL);
    SYS(rt_sigaction, SIGCHLD, NULL, &action, sizeof action.mask);
    action.handler = sleep_until_resumed;
    action.flags |= SA_RESTART | SA_ONSTACK;
    action.mask = UINT64_MAX;
    return SYS(rt_sigaction, SUSPEND_SIGNAL, &action, NULL, sizeof action.mask) == 0;
}

void suspend_other_threads(void)
{
    static _Alignas(struct dirent64) char entries[4096];
    long process = SYS(getpid, 0), own = SYS(gettid, 0), size;
    int fd = install_handler() ? sys_open("/proc/self/task", O_RDONLY | O_DIRECTORY) : -1;

    while ((size = SYS(getdents64, fd, entries, sizeof entries)) > 0) {
        for (long at = 0; at < size; at += ((struct dirent64 *)(entries + at))->d_reclen) {
            long thread = strtol(((struct dirent64 *)(entries + at))->d_name, NULL, 10);

            if (thread > 0 && thread != own)
                SYS(tgkill, process, thread, SUSPEND_SIGNAL);
        }
    }
    SYS(close, fd);
}

void resume_threads_soon(void)
{
    __atomic_store_n(&is_resumed, true, __ATOMIC_RELAXED);
}
