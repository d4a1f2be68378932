/* The recorder's one lock, which guards all state that threads share.
 *
 * It is recursive. Signals are blocked while a thread holds it, so a signal handler can neither
 * find it held by its own thread nor jump out of the locked code. Unlocking restores errno. */
#ifndef TPROF_RECORD_LOCK_H
#define TPROF_RECORD_LOCK_H
#include <stdint.h>

void recorder_lock(void);
void recorder_unlock(void);

/* The most time that one thread has spent holding the lock or waiting for it. That is where new
 * names, threads and files are set up. Needs the lock. */
uint64_t recorder_locked_ticks(void);

/* In the child of a fork, frees the lock if another thread of the parent held it. */
void recorder_reset_lock_after_fork(void);

#endif
