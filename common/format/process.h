/* The headers of a spool's files. doc/format.md describes the folder around them. */
#ifndef TPROF_FORMAT_PROCESS_H
#define TPROF_FORMAT_PROCESS_H
#include "common/format/kinds.h"

#include <stdint.h>

#define SPOOL_MAGIC UINT64_C(0x314c4f4f50535054) /* "TPSPOOL1" on a little-endian machine */
#define SPOOL_VERSION 1
#define SPOOL_MAX_RANKS (UINT32_C(1) << 22)
#define SPOOL_NO_RANK UINT32_MAX

enum spool_state {
    SPOOL_RUNNING,
    SPOOL_EXITED,
    SPOOL_REPLACED, /* by exec */
    SPOOL_DIED,     /* only the converter sets this one */
};

enum spool_stop {
    SPOOL_NOT_STOPPED,
    SPOOL_STOP_MAX_SIZE,
    SPOOL_STOP_RESERVE,
    SPOOL_STOP_ERROR,
    SPOOL_STOP_DAMAGED,  /* only the converter sets these two */
    SPOOL_STOP_STRANDED, /* a buffer lay on another host's own disk */
    SPOOL_STOPS
};

/* One moment on three clocks. */
struct spool_anchor {
    uint64_t ticks, monotonic_ns, wall_ns;
};

/* What tells a process from all others, also after it has gone. */
struct spool_identity {
    char host[72];
    char boot[40];
    uint64_t pid_namespace, time_namespace;
    uint64_t start_time; /* as in /proc/PID/stat */
    uint32_t pid, parent_pid;
};

/* The file `process`. The recorder keeps it current, so it is right whenever the process dies. */
struct spool_process {
    uint64_t magic;
    uint32_t version;
    uint32_t state;
    struct spool_identity identity;
    uint32_t rank, world_size;
    uint64_t world_check; /* ~world_size: damage must not ask for a million empty ranks */
    uint32_t slot, slots; /* the rank and size that the launcher announced */
    uint32_t is_kept;     /* see tprof_keep_process */
    uint16_t has_events;
    uint16_t is_root; /* no traced process started it */
    uint32_t is_monotonic;
    int32_t exit_status;
    struct spool_anchor first, last;
    uint64_t end_time;
    uint64_t stop_time;
    uint32_t stop, stop_errno;
    uint64_t lost[TPROF_LOSSES];
    uint64_t peak_rss_bytes, peak_virtual_bytes, cpu_ns;
    uint64_t hook_ticks;                 /* what 1,000 events take in the hooks */
    uint64_t flush_ticks, flushed_words; /* and what writing them out adds */
    uint64_t paused_ticks, paused_since;
    uint32_t streams;
    uint16_t began_paused, was_paused;
    uint32_t ids[TPROF_ID_SPACES];
    char local_folder[256]; /* where the buffers are, if not beside this file */
};

enum spool_stream_kind {
    SPOOL_DEFINITIONS,
    SPOOL_THREAD,
    SPOOL_DEVICE,
    SPOOL_SAMPLES,
    SPOOL_STREAM_KINDS
};

/* The start of a stream's two files. A stream is a sequence of 8-byte words: the first `spooled`
 * follow this header in N.spool, packed, and the rest, up to `written`, follow it in N.buffer.
 * The buffer's header counts; the spool has a copy, which is left when the stream is closed. */
struct spool_stream {
    uint64_t magic;
    uint32_t version;
    uint32_t kind;
    uint64_t written, spooled;
    uint64_t time;                 /* of the last event */
    uint64_t begin_time, end_time; /* `end_time` is 0 while it is open */
    uint64_t lost, repairs;
    uint64_t cpu_ns;
    uint32_t owner; /* samples: the thread's stream. A device queue: the device's number */
    uint32_t tid;
    uint64_t counters; /* 1 + the metric of its counters, or 0 */
    uint64_t cpus[16]; /* the thread's affinity mask */
    char name[288];    /* a device queue: the device's name, a zero, and its own */
};

_Static_assert(sizeof(struct spool_stream) == 512, "the header's size is part of the format");

#endif
