/* The beginning of a traced process: its settings, its files, its place in an MPI job. */
#ifndef TPROF_RECORD_PROCESS_H
#define TPROF_RECORD_PROCESS_H
#include "libtrace/record/recorder.h"

/* Reads the settings, once. Before the C library has an environment it does nothing. */
void process_start(void);

/* Gives the process its files, once. A helper that records nothing never gets here. */
void process_attach(void);

/* The epoch is 0 before the start and in the child of a fork. */
void process_recover(void);

static inline void process_check(void)
{
    if (UNLIKELY(LOAD(epoch.value) == 0))
        process_recover();
}

#endif
