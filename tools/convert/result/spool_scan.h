/* Finds out which processes a result's spool has, and how far each of them has come. */
#ifndef TPROF_CONVERT_RESULT_SPOOL_SCAN_H
#define TPROF_CONVERT_RESULT_SPOOL_SCAN_H
#include "common/format/process.h"
#include "tools/convert/checked_files.h"

/* A process that belongs in the archive. */
struct scanned_process {
    char *folder;
    const char *name;  /* the last component of `folder` */
    bool is_converted; /* it has a digest */
    bool is_stranded;  /* its buffers are out of reach */
    bool has_ended;    /* false if it is running, or if we cannot tell */
};

/* A helper is a process that was traced only because it was started along the way, such as a shell.
 * Helpers go into the archive only if the run has no other process. */
struct spool_scan {
    ARRAY(struct scanned_process) processes;
    name_array helpers;      /* the folders of the helpers that have ended and are left out */
    name_array stale_tokens; /* the tokens in `live` that no process will remove */
    uint64_t names_checksum; /* of the names in `processes` */
    size_t unreadable;       /* how many processes have a damaged header */
    bool is_over;            /* as given to spool_scan_read */
    bool is_running;         /* some process may still add to the spool */
    bool has_kept;           /* the run has a process that is not a helper (tprof_keep_process) */
    bool has_job;            /* the run has MPI ranks */
    bool lacks_ranks; /* some selected ranks have not started yet, or wrote to another disk */
};

bool spool_exists(const char *result);

/* Like identity_of_self, but notes a failure if the answer is of no use. */
bool spool_read_own_identity(struct spool_identity *self);

/* With `is_over`, a process that we cannot see, on another host for example, counts as ended.
 * Returns false with a failure noted (failure.h), also if a later release wrote the spool. Free
 * the scan in either case. */
bool spool_scan_read(struct spool_scan *scan, const char *result, bool is_over);

/* Whether a process has entered or left the spool since the scan. */
bool spool_scan_is_outdated(const struct spool_scan *scan, const char *result);

void spool_scan_free(struct spool_scan *scan);

#endif
