/* File locks that keep two converters from working on the same files. Each function waits for its
 * lock and returns the descriptor that holds it, or -1 if the file cannot be opened. */
#ifndef TPROF_CONVERT_RESULT_LOCK_H
#define TPROF_CONVERT_RESULT_LOCK_H
#include <stdbool.h>

/* Locks the whole spool of `result`: exclusively to change it, shared to read it. */
int lock_spool(const char *result, bool is_exclusive);

/* Locks one process's folder, in order to convert it. */
int lock_process(const char *folder);

void lock_release(int lock);

#endif
