/* One process's spool while it is turned into event files. */
#ifndef TPROF_CONVERT_PROCESS_CONVERSION_H
#define TPROF_CONVERT_PROCESS_CONVERSION_H
#include "common/format/process.h"
#include "tools/convert/records.h"

struct conversion {
    /* A copy of the process's header. `header.ids[space]++` gives a fresh id. */
    struct spool_process header;
    /* All that the process defined. What a family adds here reaches its unify_process too. */
    struct records digest;
    /* Whether the run was paused, stopped or killed, so that records may lack their partners. */
    bool has_gaps;
};

/* Converts the spool in the process folder `source` into event files and a digest in `target`,
 * which may be the same folder. The digest appears last, once all is known to be whole.
 * `is_alive` tells a process that still runs from one that died. */
bool convert_process(const char *source, const char *target, bool is_alive, char **error);

#endif
