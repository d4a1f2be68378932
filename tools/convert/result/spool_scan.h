/* Finds out which processes a result's spool has, and how far each of them has come. */
#ifndef TPROF_CONVERT_RESULT_SPOOL_SCAN_H
#define TPROF_CONVERT_RESULT_SPOOL_SCAN_H
#include "common/base/alloc.h"

#include <stdbool.h>

/* A process that belongs in the archive. */
struct scanned_process {
    char *folder;
    const char *name;  /* the last component of `folder` */
    bool is_converted; /* it has a digest */
    bool has_ended;    /* false if it is running, or if we cannot tell */
};

/* A helper is a process that was traced only because it was started along the way, such as a shell.
 * Helpers go into the archive only if the run has no other process. */
struct spool_scan {
    ARRAY(struct scanned_process) processes;
    ARRAY(char *) helpers; /* the folders of the helpers that have ended and are left out */
    size_t unreadable;     /* how many processes have a damaged header */
    bool is_running;       /* some process may still add to the spool */
    bool has_kept;         /* the run has a process that is not a helper (tprof_keep_process) */
    bool has_job;          /* the run has MPI ranks */
    bool lacks_ranks;      /* some selected ranks have not started yet, or wrote to another disk */
};

bool spool_exists(const char *result);

/* With `is_over`, a process that we cannot see, on another host for example, counts as ended.
 * Fails if a later release wrote the spool. */
bool spool_scan_read(struct spool_scan *scan, const char *result, bool is_over, char **error);
void spool_scan_free(struct spool_scan *scan);

#endif
