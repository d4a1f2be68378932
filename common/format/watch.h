/* What the recorder, the watcher and the converter agree on.
 *
 * A process that is killed cannot say when that happened, nor how much memory it had. So a small
 * process, tprof-watch, looks at it from outside. The first traced process starts the watcher, and
 * its descendants on the same host use the same one. */
#ifndef TPROF_FORMAT_WATCH_H
#define TPROF_FORMAT_WATCH_H
#include "common/format/core.h"
#include "common/format/process.h"

#include <limits.h>

/* Holds the token (identity.h) of the watcher, for the processes that a traced one starts. A token
 * with the id 0 tells them to start none, because that process would adopt it. */
#define WATCH_VARIABLE "TPROF_WATCHER"

/* The watcher reads requests from a pipe on its standard input, which a process opens anew through
 * /proc for each request. */
enum watch_request_kind {
    WATCH_PROCESS, /* `path` is the process's folder in the spool, given again if that moves */
    WATCH_MODULE,  /* `path` is a binary whose names the archive will need */
};

/* Only the first `size` bytes are sent, in one write, which the pipe keeps whole. */
struct watch_request {
    uint32_t size, kind, pid;
    struct spool_module module;
    char path[PIPE_BUF - 3 * sizeof(uint32_t) - sizeof(struct spool_module)];
};

enum spool_ending {
    SPOOL_NOT_ENDED,
    SPOOL_ENDED_BY_EXIT,
    SPOOL_ENDED_BY_SIGNAL,
    SPOOL_ENDED_SOMEHOW, /* the kernel does not tell how */
};

#define RSS_STEPS 128

/* A process's resident memory, or its new peak if it has had one since the reading before. */
struct rss_reading {
    uint64_t age_ms, bytes; /* 0 bytes is no reading */
};

/* What the watcher last saw of a process. It follows struct spool_process in the file `process`,
 * and but for `rss` counts only while that header's state is SPOOL_RUNNING. */
struct spool_pulse {
    /* The recorder sets these three, and the watcher all others. */
    uint64_t watcher_start_time;
    uint32_t watcher_pid;
    uint32_t exits_unseen;     /* the program is of a kind that ends without the C library */
    struct spool_anchor alive; /* the latest moment of the process's life, or zeros */
    uint64_t peak_rss_bytes, peak_virtual_bytes, cpu_ns;
    uint32_t ending;     /* enum spool_ending; the watcher sets it when it has done all else */
    int32_t exit_status; /* as in the header */
    uint64_t has_saved_buffers; /* the node-local buffers have copies in the process's folder */
    /* From version 3 on: the highest reading in each step of the process's life. The steps double
     * in length whenever they run out. */
    uint64_t rss_step_ms;
    struct rss_reading rss[RSS_STEPS];
};

/* The whole of the file `process`. */
struct spool_process_file {
    struct spool_process header;
    struct spool_pulse pulse;
};

#endif
