#include "libtrace/record/side_task.h"

#include "common/base/sys.h"
#include "libtrace/record/lock.h"
#include "libtrace/record/recorder.h"

#include <sched.h>
#include <signal.h>
#include <sys/wait.h>
#include <time.h>

#define STACK_SIZE (32 * 1024)

/* This is clone by its other name. ThreadSanitizer intercepts `clone`, and takes it for a fork. */
int __clone(int (*work)(void *), void *stack, int flags, void *argument, ...);

struct call {
    int (*work)(void *);
    void *argument;
    int result;
};

int side_task_run(int (*work)(void *), void *argument, int flags)
{
    static _Alignas(16) char stacks[2][STACK_SIZE];
    static int depth;

    /* valgrind cannot run such a thread, and would end the program. */
    if (recorder.is_under_valgrind && (flags & CLONE_THREAD))
        return -1;

    int task =
        __clone(work, stacks[depth++] + STACK_SIZE, CLONE_VM | CLONE_VFORK | flags, argument);

    depth--;
    return task;
}

/* valgrind prints a report for each process whose end it sees, so a timer kills this one. */
static int work_and_vanish(void *argument)
{
    const struct call *call = argument;
    struct sigevent death = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL};
    int timer = 0;

    call->work(call->argument);
    if (recorder.is_under_valgrind && SYS(timer_create, CLOCK_MONOTONIC, &death, &timer) == 0 &&
        SYS(timer_settime, timer, 0, &(struct itimerspec){.it_value.tv_nsec = 1}, NULL) == 0)
        SYS(ppoll, NULL, 0, &(struct timespec){.tv_sec = 1}, NULL, 0);
    return 0;
}

void side_task_run_unseen(int (*work)(void *), void *argument)
{
    int task = side_task_run(work_and_vanish, &(struct call){work, argument, 0}, 0);

    if (task > 0)
        SYS(wait4, task, NULL, __WCLONE, NULL);
}

static int retry_with_free_descriptor(void *argument)
{
    struct call *retry = argument;

    SYS(close, STDIN_FILENO);
    retry->result = retry->work(retry->argument);
    return 0;
}

int with_descriptor(int (*work)(void *), void *argument)
{
    struct call retry = {work, argument, work(argument)};

    if (retry.result == -EMFILE) {
        recorder_lock();
        side_task_run(retry_with_free_descriptor, &retry, CLONE_THREAD | CLONE_SIGHAND | CLONE_FS);
        recorder_unlock();
    }
    return retry.result;
}
