#include "libtrace/record/side_task.h"

#include "common/base/sys.h"
#include "libtrace/record/lock.h"
#include "libtrace/record/recorder.h"

#include <sched.h>
#include <sys/wait.h>

#define STACK_SIZE (32 * 1024)

/* This is clone by its other name. ThreadSanitizer intercepts `clone`, and takes it for a fork. */
int __clone(int (*work)(void *), void *stack, int flags, void *argument, ...);

struct retry {
    int (*work)(void *);
    void *argument;
    int result;
};

int side_task_run(int (*work)(void *), void *argument, int flags)
{
    static _Alignas(16) char stacks[2][STACK_SIZE];
    static int depth;

    /* valgrind cannot run such a task, and would end the program or report on the task. */
    if (recorder.is_under_valgrind)
        return -1;

    int task =
        __clone(work, stacks[depth++] + STACK_SIZE, CLONE_VM | CLONE_VFORK | flags, argument);

    depth--;
    return task;
}

void side_task_run_unseen(int (*work)(void *), void *argument)
{
    int task = side_task_run(work, argument, 0);

    if (task > 0)
        SYS(wait4, task, NULL, __WCLONE, NULL);
}

static int retry_with_free_descriptor(void *argument)
{
    struct retry *retry = argument;

    SYS(close, STDIN_FILENO);
    retry->result = retry->work(retry->argument);
    return 0;
}

int with_descriptor(int (*work)(void *), void *argument)
{
    struct retry retry = {work, argument, work(argument)};

    if (retry.result == -EMFILE) {
        recorder_lock();
        side_task_run(retry_with_free_descriptor, &retry, CLONE_THREAD | CLONE_SIGHAND | CLONE_FS);
        recorder_unlock();
    }
    return retry.result;
}
