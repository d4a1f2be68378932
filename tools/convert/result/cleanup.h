/* Deletes what a run no longer needs once its archive is written. */
#ifndef TPROF_CONVERT_RESULT_CLEANUP_H
#define TPROF_CONVERT_RESULT_CLEANUP_H
#include "tools/convert/result/lock.h"
#include "tools/convert/result/spool_scan.h"

/* Call it only when no process of `scan` is running. The spool stays if ranks are missing, if some
 * process could not be read, if a new one has entered, or if a failure is noted. */
void cleanup_result(const char *result, const struct spool_scan *scan,
                    const struct result_lock *lock);

#endif
