/* Finishing a result means bringing its archive up to date with its spool. Any step may be killed
 * and run again. */
#ifndef TPROF_CONVERT_RESULT_FINISH_H
#define TPROF_CONVERT_RESULT_FINISH_H
#include "tools/convert/result/spool_scan.h"

enum finish_mode {
    FINISH_IF_ALL_ENDED,   /* do nothing while some process may be alive */
    FINISH_WHAT_HAS_ENDED, /* leave out the processes that may be alive */
    /* The user says that the run is over, so processes on other hosts count as ended. It is an
     * error if one is still alive on this host. */
    FINISH_RUN_IS_OVER,
};

/* Locks, scans and finishes `result`. `*is_written` says whether that gave it a new archive. */
bool finish_result(const char *result, enum finish_mode mode, bool *is_written, char **error);

/* Converts the processes of `scan` that have ended, writes the archive, and deletes the spool if
 * nothing more can be added. The caller holds the exclusive lock, or has the folder to itself. */
bool finish_scanned(const char *result, struct spool_scan *scan, char **error);

/* Converts a process in its own folder, unless that has been done. */
bool finish_process(const char *folder, char **error);

/* Whether the archive already holds exactly the processes of `scan`. */
bool finish_is_current(const char *result, const struct spool_scan *scan);

#endif
