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
    WATCH_END,     /* the process has ended its recording, and its files may be deleted soon */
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

#define READING_STEPS 128

struct spool_reading {
    uint64_t age_ms, value; /* a value of 0 is no reading */
};

/* The highest reading in each step of a process's life. The steps double in length whenever they
 * run out. */
struct spool_readings {
    uint64_t step_ms;
    struct spool_reading steps[READING_STEPS];
};

/* What the watcher last saw of a process. It follows struct spool_process in the file `process`,
 * and up to `rss` counts only while that header's state is SPOOL_RUNNING. */
struct spool_pulse {
    /* The recorder sets these three, and the watcher all others. */
    uint64_t watcher_start_time;
    uint32_t watcher_pid;
    uint32_t exits_unseen;     /* the program is of a kind that ends without the C library */
    struct spool_anchor alive; /* the latest moment of the process's life, or zeros */
    uint64_t peak_rss_bytes, peak_virtual_bytes, cpu_ns;
    uint32_t ending;     /* enum spool_ending; the watcher sets it when it has done all else */
    int32_t exit_status; /* as in the header */
    uint64_t has_saved_buffers; /* in stored spools: the folder has copies of the local buffers */
    /* From version 3 on: the bytes of resident memory, or the new peak if there has been one since
     * the reading before. */
    struct spool_readings rss;
    /* 1 + the nanoseconds for which it has been kept off a processor (tools/watch/starvation.h). */
    struct spool_readings starved;
    uint64_t usable_cpus; /* how many its job may use on this host, whatever the binding; or 0 */
};

/* The part of the file `process` that the process maps. */
struct spool_process_file {
    struct spool_process header;
    struct spool_pulse pulse;
};

/* A scheduler may empty a node's memory at a job's death, and kill the watcher with the job. So
 * every few seconds the watcher copies the node-local files into the file `process` in the result:
 * the pulse to its place, and this to SAVED_OFFSET. One open file takes all of it, which keeps the
 * saving away from a cluster's metadata server. */
struct spool_saved {
    uint32_t slots, slot_size; /* how many slots follow, and the bytes of each */
    uint64_t is_whole;         /* the process has recorded nothing since */
    struct spool_process header;
};

/* A slot has a stream's number, and then what its buffer's file had. It is free without a magic. */
struct spool_saved_buffer {
    uint64_t stream;
    struct spool_stream header;
};

/* Each of the two lies within one page, so that a write of it is not cut short by a kill. */
#define SAVED_ALIGNMENT 4096
#define SAVED_OFFSET 8192

_Static_assert(sizeof(struct spool_process_file) <= SAVED_OFFSET, "the copies follow the pulse");

static inline uint64_t saved_slot_offset(uint32_t slot_size, uint32_t slot)
{
    return SAVED_OFFSET + SAVED_ALIGNMENT + (uint64_t)slot_size * slot;
}

#endif
