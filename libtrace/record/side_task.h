/* A side task is a short-lived thread or process that the recorder makes without the C library's
 * knowledge. It shares the program's memory, but has its own copy of the descriptors. Its maker
 * stands still until it has ended or called exec. Under valgrind it has only a copy of the memory,
 * and cannot be a thread. */
#ifndef TPROF_RECORD_SIDE_TASK_H
#define TPROF_RECORD_SIDE_TASK_H

/* Runs `work` in a side task with these flags of clone beside CLONE_VM and CLONE_VFORK. Returns the
 * task's id, or -1. A side task may itself make one more. Needs the lock. */
int side_task_run(int (*work)(void *), void *argument, int flags);

/* Runs `work` in a process of which the program learns nothing: no SIGCHLD comes, and wait does not
 * find it. Needs the lock. */
void side_task_run_unseen(int (*work)(void *), void *argument);

/* Calls `work`, which opens a file and closes it again. If that returns -EMFILE, because the
 * program has used up its descriptors, it is called once more in a side task that has some free. */
int with_descriptor(int (*work)(void *), void *argument);

#endif
