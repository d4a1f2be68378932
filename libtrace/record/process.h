/* Starting the recorder in a process: once in each program, and again in the child of a fork.
 * Starting reads the settings and decides whether to record, but creates no file. */
#ifndef TPROF_RECORD_PROCESS_H
#define TPROF_RECORD_PROCESS_H
#include "libtrace/record/recorder.h"

/* Starts the recorder, unless that was done. It puts the start off while the C library has no
 * environment yet. */
void process_start(void);

/* The same, and restarts the recorder if this process is the child of a fork. */
void process_start_or_restart(void);

/* A cheap form of that: the epoch is 0 both before the start and in the child of a fork. */
static inline void process_ensure_started(void)
{
    if (UNLIKELY(LOAD(epoch.value) == 0))
        process_start_or_restart();
}

#endif
