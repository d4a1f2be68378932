/* The records and definitions of OpenMP and POSIX threads.
 *
 * A "team" is the threads of one parallel region, and a "share" is one thread's part in it. A
 * thread does not know the team's other members when it begins its share, so the converter puts
 * teams together afterwards. For that, the parallel regions that one thread forks, at one nesting
 * depth and with one size, form a "series", and are its "instances" 1, 2, 3 and so on. An
 * event names a series and an instance. A THREADS_MEMBER definition says from which instance on a
 * thread has which index in that series' teams. */
#ifndef TPROF_FORMAT_THREADS_H
#define TPROF_FORMAT_THREADS_H
#include "common/format/kinds.h"

#include <stdint.h>

#define THREADS_MAX_TEAM 4096

enum threads_kind {
    /* Events */
    THREADS_FORK = TPROF_KIND(TPROF_FAMILY_THREADS, 0), /* threads_number: the size asked for */
    THREADS_JOIN,                                       /* no payload */
    THREADS_TEAM_BEGIN,                                 /* threads_share */
    THREADS_TEAM_END,                                   /* no payload */
    THREADS_TASK_CREATE,                                /* threads_task */
    THREADS_TASK_RUN,     /* threads_task: it starts or resumes, on top of what ran before */
    THREADS_TASK_SUSPEND, /* no payload: the innermost running task is suspended */
    THREADS_TASK_FINISH,  /* no payload: the innermost running task ends */
    THREADS_TASK_DISCARD, /* threads_task: it was cancelled before it ran */
    THREADS_ACQUIRE,      /* threads_lock */
    THREADS_RELEASE,      /* threads_lock, whose order is not used */
    THREADS_CREATE,       /* threads_number: the POSIX thread's number in its process, from 1 */
    THREADS_BEGIN,        /* threads_begin. It lasts until SPOOL_THREAD_END or the stream's end */
    THREADS_WAIT,         /* threads_number */

    /* Definitions */
    THREADS_MEMBER = TPROF_KIND(TPROF_FAMILY_THREADS, 128), /* threads_member */
    THREADS_JOINED,     /* threads_number: some thread waits for this one */
    THREADS_COMM,       /* only in a digest: threads_comm, then a uint32_t for each member */
    THREADS_ANY_JOINED, /* no payload: from here on, THREADS_JOINED is left out */
    THREADS_LEFT_IDLE,  /* threads_end: a worker has not yet learnt of this end of its team */
};

/* A fact of the top row of totals (totals.h). `least` and `most` are the times of the stream's
 * first entry and its last exit. `ticks` lie between POSIX threads that share the stream. */
enum threads_totals_kind {
    TOTALS_EXTENT = 27,
};

struct threads_number {
    uint64_t number;
};

struct threads_begin {
    uint64_t number;
    uint64_t vacant; /* the ticks since its stream's previous thread ended; absent for the first */
};

struct threads_share {
    uint64_t instance;
    uint32_t series;
    uint32_t index; /* OpenMP's thread number */
};

struct threads_member {
    struct threads_share from; /* the first share in which the thread has this index */
    uint32_t thread;           /* as tprof_thread_number gives it */
    uint32_t team_size;
};

struct threads_end {
    struct threads_share share;
    uint64_t time;
};

struct threads_task {
    uint32_t creator;    /* the index in the team of the thread that created it */
    uint32_t generation; /* tells that thread's tasks apart; counts from 1 */
};

struct threads_lock {
    uint64_t address;
    uint32_t order; /* rises with each acquisition of the lock, though not always by one */
    uint32_t paradigm;
};

/* A set of threads, which OTF2 defines as a communicator. */
struct threads_comm {
    uint32_t id;
    uint32_t paradigm; /* for POSIX threads, the members are all threads and are not listed */
};

#endif
