/* The recorder's side of tprof_moved_file_bytes. Both functions need the lock. */
#ifndef TPROF_RECORD_WORKER_H
#define TPROF_RECORD_WORKER_H
#include <stdbool.h>

void worker_start_after_fork(bool has_kept_ancestor);

/* Call it as the process ends. */
void worker_note_if_left_out(void);

#endif
