/* Bringing a result's archive up to date with its spool. Any step may be killed and run again. */
#ifndef TPROF_CONVERT_RESULT_FINISH_H
#define TPROF_CONVERT_RESULT_FINISH_H
#include "tools/convert/result/spool_scan.h"

/* Takes the lock of the result's spool, and returns the descriptor that holds it, or -1. */
int finish_lock(const char *result, bool is_exclusive);
void finish_unlock(int lock);

/* Converts a process in its own folder, unless that is done. */
bool finish_process(const char *folder, char **error);

/* Puts a converted copy of a process of another result into this one's spool. */
bool finish_import(const char *result, const struct scanned_process *process, char **error);

/* Whether the archive holds just the scan's processes already. */
bool finish_is_current(const char *result, const struct spool_scan *scan);

/* Converts the processes that have ended, writes the archive, and deletes the spool if nothing more
 * can come. Needs the exclusive lock. */
bool finish_result(const char *result, struct spool_scan *scan, char **error);

#endif
