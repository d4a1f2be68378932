/* The watcher is a hidden thread that polls the devices while the program does not, so that a run
 * that hangs or is killed keeps the commands that had ended. Each time it polls is a round. */
#ifndef TPROF_GPU_WATCHER_H
#define TPROF_GPU_WATCHER_H
#include <stdbool.h>

/* Makes the watcher call `round` soon, and then periodically until it has returned false many times
 * in a row. */
void watcher_start(bool (*round)(void));

/* Makes the watcher run a round now, and waits a limited time for it. It is safe in a signal
 * handler. */
void watcher_run_now(void);

/* Waits a limited time for a round that has begun. No round begins afterwards. */
void watcher_stop(void);

/* Resets the state in a forked child, which has no watcher thread. */
void watcher_forget(void);

#endif
