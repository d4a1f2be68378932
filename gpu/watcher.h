/* A hidden thread that looks at the devices while the program does not, so that a run that hangs
 * or is killed keeps the commands that had ended. */
#ifndef TPROF_GPU_WATCHER_H
#define TPROF_GPU_WATCHER_H
#include <stdbool.h>

/* Sees to it that `round` is called soon, and then again until it has long returned false. */
void watcher_start(bool (*round)(void));

/* Has a round made now, and waits for it, but not for ever. Safe in a signal handler. */
void watcher_hurry(void);

/* Waits likewise for a round that has begun. None begins afterwards. */
void watcher_stop(void);

/* For the child of a fork, which has no such thread. */
void watcher_forget(void);

#endif
