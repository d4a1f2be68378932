/* What the headers in a spool (layout.h) say about its run, before it has an archive. */
#ifndef TPROF_FORMAT_GLANCE_H
#define TPROF_FORMAT_GLANCE_H
#include <stdbool.h>
#include <stdint.h>

struct spool_glance {
    bool is_archived; /* the archive has all of the spool after all, and the rest here is empty */
    bool is_running;  /* some process is alive, or is on a host where we cannot tell */
    bool has_died;    /* some process has */
    uint32_t ranks;   /* 0 if none has begun */
    uint64_t start_ns, end_ns; /* since 1970: the first start, and the last sign of life; or 0 */
    char *command;             /* of the first rank, to free; or NULL */
};

#endif
