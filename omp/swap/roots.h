/* libomp's state for one of the program's own threads is called a root. libomp frees it when the
 * thread ends, together with the memory of the thread's tasks. But the workers that ran those tasks
 * still list that memory for reuse, and later write to it and to the root. So a root that has
 * forked is never freed. When its thread ends it becomes a spare, with its workers, and serves the
 * regions of the next thread that forks. */
#ifndef TPROF_OMP_SWAP_ROOTS_H
#define TPROF_OMP_SWAP_ROOTS_H

/* Call these just before and after libomp starts, in a forked child too. */
void roots_prepare(void);
void roots_confirm(void);

/* Call the first before a fork, and the second after the join with what the first has returned. If
 * the thread changes roots, that is the handle of its own, which still serves between regions,
 * since the thread may be in a task there. */
void *roots_enter(void);
void roots_leave(void *own);

#endif
