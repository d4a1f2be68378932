/* Deletes what a run no longer needs once its archive is written. */
#ifndef TPROF_CONVERT_RESULT_CLEANUP_H
#define TPROF_CONVERT_RESULT_CLEANUP_H
#include "tools/convert/result/lock.h"
#include "tools/convert/result/spool_scan.h"

/* Call it only when no process of `scan` is running. The spool stays if ranks are missing, if some
 * process could not be read, if a new one has entered, or if a failure is noted. */
void cleanup_result(const char *result, const struct spool_scan *scan,
                    const struct result_lock *lock);

/* Deletes the link by which the ranks agree on the result's name. Its MPI job must have ended. */
void cleanup_name_link(const char *result);

/* NFS and FUSE keep a deleted file under another name while it is open, and so its folder. Each of
 * these deletes what that has left of a spool. The second goes on for some seconds in an orphan,
 * since the files may be mapped by the process that waits for this one. It needs a single thread.
 */
void cleanup_remains(const char *result);
void cleanup_remains_later(const char *result);

#endif
