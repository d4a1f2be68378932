/* The headers of a spool's files: one for each process, and one for each of its streams. layout.h
 * describes the folder around them. Times are in ticks of the process's clock (clock.h), unless
 * their names end in _ns. */
#ifndef TPROF_FORMAT_PROCESS_H
#define TPROF_FORMAT_PROCESS_H
#include "common/format/kinds.h"
#include "common/format/standing.h"

#include <stdint.h>

#define SPOOL_MAGIC UINT64_C(0x314c4f4f50535054) /* "TPSPOOL1" on a little-endian machine */
#define SPOOL_VERSION 3
#define SPOOL_MAX_RANKS (UINT32_C(1) << 22)
#define SPOOL_NO_RANK UINT32_MAX

/* How a process ended. One that was killed still says SPOOL_RUNNING until it is converted. */
enum spool_state {
    SPOOL_RUNNING,
    SPOOL_EXITED,
    SPOOL_REPLACED,       /* by exec */
    SPOOL_DIED,           /* it was killed, or it exited from within an MPI call */
    SPOOL_EXITED_OR_DIED, /* only in a digest: there was no way to tell */
};

/* Why a process has no events after some time before its end. */
enum spool_stop {
    SPOOL_NOT_STOPPED,
    SPOOL_STOP_MAX_SIZE, /* it reached --max-size; only up to version 2 */
    SPOOL_STOP_RESERVE,  /* the disk was nearly full; only up to version 2 */
    SPOOL_STOP_ERROR,    /* see `stop_errno` */
    SPOOL_STOP_DAMAGED,  /* the converter found a file damaged */
    SPOOL_STOP_STRANDED, /* the converter could not reach a buffer on another host */
    SPOOL_STOPS
};

/* Whether the archive keeps a process, and why. */
enum spool_keeping {
    /* It is a "helper", such as a shell. Helpers are left out, unless the run has nothing else. */
    SPOOL_NOT_KEPT,
    SPOOL_KEPT_AS_PROGRAM, /* it has hooks or phases, or makes MPI, OpenMP or OpenCL calls */
    SPOOL_KEPT_FOR_IO,     /* it is a "worker", which a kept process started and which uses files */
};

/* A helper that takes more processor time than this does more than start other commands. */
#define SPOOL_SHELL_CPU_NS UINT64_C(100000000)

/* One moment as three clocks show it. Two anchors give the rate of the ticks, and the wall clock
 * relates the ticks of different hosts. */
struct spool_anchor {
    uint64_t ticks, monotonic_ns, wall_ns;
};

/* What tells a process from all others, also after it has gone. */
struct spool_identity {
    char host[72];
    char boot[40];                          /* the kernel's boot id */
    uint64_t pid_namespace, time_namespace; /* their inode numbers */
    uint64_t start_time;                    /* as in /proc/PID/stat */
    uint32_t pid, parent_pid;
};

/* The file `process`. The recorder maps it and keeps it current, so it is right whenever the
 * process dies. */
struct spool_process {
    uint64_t magic; /* written last, so 0 means that the header is not complete yet */
    uint32_t version;
    uint32_t state; /* enum spool_state */
    struct spool_identity identity;
    uint32_t rank, world_size; /* in MPI_COMM_WORLD; SPOOL_NO_RANK and 0 without MPI */
    uint64_t world_check;  /* ~world_size, so that damage cannot ask for a million empty ranks */
    uint32_t slot, slots;  /* the rank and the number of ranks that the launcher announced */
    uint32_t is_kept;      /* enum spool_keeping */
    uint16_t has_events;   /* some thread has begun to record */
    uint16_t is_root;      /* it claimed the result itself, and did not inherit it */
    uint32_t is_monotonic; /* ticks come from CLOCK_MONOTONIC, not the processor's counter */
    int32_t exit_status;   /* or minus the signal that ended it, if that is known */
    struct spool_anchor first, last; /* taken at its start, and at its latest flush or its end */
    uint64_t end_time;               /* of its exit or exec, or else set by the converter */
    uint64_t stop_time;              /* when recording stopped early, if `stop` says that it did */
    uint32_t stop, stop_errno;       /* enum spool_stop, and the errno of SPOOL_STOP_ERROR */
    uint64_t lost[TPROF_LOSSES];     /* the events that were not recorded, by cause */
    uint64_t peak_rss_bytes, peak_virtual_bytes, cpu_ns; /* read at its exit or exec */
    uint64_t hook_ticks;                                 /* what 1,000 events take in the hooks */
    uint64_t flush_ticks, flushed_words; /* the time that flushes took, and what they wrote */
    uint64_t paused_ticks, paused_since; /* the sum of past pauses; the present one's start, or 0 */
    uint32_t streams;                    /* how many stream numbers it has given out */
    uint16_t began_paused, was_paused;   /* it was paused at its start; at any time */
    uint32_t ids[TPROF_ID_SPACES];       /* the next free id in each enum tprof_id_space */
    char local_folder[256];              /* where the buffers are; empty if beside this file */
};

enum spool_stream_kind {
    SPOOL_DEFINITIONS, /* the process's definitions */
    SPOOL_THREAD,      /* a thread's events */
    SPOOL_DEVICE,      /* the events of a device's queue */
    SPOOL_SAMPLES,     /* a thread's samples */
    SPOOL_STREAM_KINDS
};

/* The header of both files of a stream. A stream is a sequence of 8-byte words. The first `spooled`
 * of them follow this header in N.spool, packed (pack.h). The rest, up to `written`, follow it in
 * N.buffer, unpacked. A "flush" moves the words from the buffer to N.spool.
 *
 * While N.buffer exists, its header is the valid one. N.spool has a copy from the latest flush,
 * which is all that remains once the stream is closed. */
struct spool_stream {
    uint64_t magic;
    uint32_t version;
    uint32_t kind;                 /* enum spool_stream_kind */
    uint64_t written, spooled;     /* both count words from the start of the stream */
    uint64_t time;                 /* of the last event; 0 makes the next one a SPOOL_TIME */
    uint64_t begin_time, end_time; /* `end_time` is 0 while the stream is open */
    uint64_t lost, repairs;        /* events lost after a stop; calls closed without an exit hook */
    uint64_t cpu_ns;               /* the thread's processor time */
    uint32_t owner;                /* for samples, the thread's stream; for a queue, its device */
    uint32_t tid;                  /* the kernel's id of the thread, or 0 */
    uint64_t counters;             /* 1 + the id of its counters' metric, or 0 without counters */
    uint64_t cpus[16];             /* the thread's affinity mask */
    union {
        struct {
            /* The name that the program gave a thread; or a queue's device, a zero, and its own
             * name. */
            char name[276];
            uint32_t pending_region;
        };
        /* A thread's name is short, which leaves room. */
        struct {
            char thread_name[40];
            struct spool_standing standing;
        };
    };
    /* Unless this is 0, a call of `pending_region` has begun and has no event yet. */
    uint64_t pending_since;
};

_Static_assert(sizeof(struct spool_stream) == 512, "the header's size is part of the format");

#endif
