/* A look at a result's spool: which processes it has, and how far each has come. */
#ifndef TPROF_CONVERT_RESULT_SPOOL_SCAN_H
#define TPROF_CONVERT_RESULT_SPOOL_SCAN_H
#include "common/base/alloc.h"
#include "common/format/process.h"

#include <stdbool.h>

/* A process that the archive should hold. */
struct scanned_process {
    char *folder;
    const char *name; /* the folder's last part */
    bool is_converted;
    bool has_ended; /* for certain */
};

struct spool_scan {
    ARRAY(struct scanned_process) processes;
    ARRAY(char *) helpers; /* the folders of ended processes that it should not hold */
    size_t unreadable;
    bool is_running;  /* some process may still add to it */
    bool has_kept;    /* its processes are programs, not the helpers that stand in for them */
    bool has_job;     /* it has MPI ranks */
    bool lacks_ranks; /* some that were to be recorded have not come, or wrote elsewhere */
};

/* With `is_over`, a process that cannot be seen counts as ended. False for a spool of a later
 * release. */
bool spool_scan_read(struct spool_scan *scan, const char *result, bool is_over, char **error);
void spool_scan_free(struct spool_scan *scan);

#endif
