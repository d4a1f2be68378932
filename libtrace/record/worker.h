/* The recorder's side of tprof_moved_file_bytes. Every function needs the lock. */
#ifndef TPROF_RECORD_WORKER_H
#define TPROF_RECORD_WORKER_H
#include <stdbool.h>

void worker_start_after_fork(bool is_of_kept);

/* Decides for the last time whether the ending process is a worker. */
void worker_end(void);

#endif
