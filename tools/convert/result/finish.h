/* Finishing a result means bringing its archive up to date with its spool. Any step may fail or be
 * killed, and run again. A function that returns false has noted a failure (failure.h). */
#ifndef TPROF_CONVERT_RESULT_FINISH_H
#define TPROF_CONVERT_RESULT_FINISH_H
#include "tools/convert/result/lock.h"
#include "tools/convert/result/spool_scan.h"

enum finish_mode {
    FINISH_IF_ALL_ENDED,   /* do nothing while some process may be alive */
    FINISH_WHAT_HAS_ENDED, /* leave out the processes that may be alive */
    /* The user says that the run is over, so processes on other hosts count as ended. It is an
     * error if one is still alive on this host. */
    FINISH_RUN_IS_OVER,
};

/* Converts the processes that have ended, writes the archive, and deletes the spool if nothing more
 * can be added. It is no failure if another process does the work instead, unless the user has
 * asked for it. `*is_written` says whether this call gave the result a new archive. */
bool finish_result(const char *result, enum finisher finisher, enum finish_mode mode,
                   bool *is_written);

/* Converts a process in its own folder, unless that has been done. `draft` is a folder that no
 * other process uses. */
bool finish_process(const char *folder, const char *draft);

/* Forgets the noted failure if another process has finished the result and deleted its spool. */
void finish_excuse_failure(const char *result);

/* Whether the archive already holds exactly the processes of `scan`. */
bool finish_is_current(const char *result, const struct spool_scan *scan);

#endif
