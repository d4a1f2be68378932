/* One process's spool while it is turned into event files. */
#ifndef TPROF_ARCHIVE_CONVERSION_H
#define TPROF_ARCHIVE_CONVERSION_H
#include "libtrace/archive/records.h"
#include "libtrace/spool/process.h"

struct conversion {
    /* A copy of the process's header. `header.ids[space]++` gives a fresh id. */
    struct spool_process header;
    /* All that the process defined. What a family adds here reaches its unify_process too. */
    struct records digest;
    /* Whether the run was paused, stopped or killed, so that records may lack their partners. */
    bool has_gaps;
};

#endif
