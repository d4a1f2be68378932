/* The recorder's side of tprof_moved_file_bytes. Every function needs the lock. */
#ifndef TPROF_RECORD_WORKER_H
#define TPROF_RECORD_WORKER_H
#include <stdbool.h>

void worker_start_after_fork(bool has_kept_ancestor);

/* Decides for the last time whether the ending process is a worker. */
void worker_end(void);

/* Call it when a program is kept. It tells of the workers that had ended by then. */
void worker_note_early_ones(void);

#endif
