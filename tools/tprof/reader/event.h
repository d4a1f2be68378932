/* The records of a trace other than Enter and Leave. Peers and roots are world ranks, or NONE.
 * References are valid indexes into struct trace: a record with a dangling one is not delivered. */
#ifndef TPROF_READER_EVENT_H
#define TPROF_READER_EVENT_H
#include <otf2/OTF2_AttributeList.h>
#include <otf2/OTF2_Events.h>
#include <stdbool.h>
#include <stdint.h>

enum event_family {
    EVENTS_MPI = 1 << 0,
    EVENTS_RMA = 1 << 1,
    EVENTS_THREADS = 1 << 2,
    EVENTS_IO = 1 << 3,
    EVENTS_METRICS = 1 << 4,
    EVENTS_SAMPLES = 1 << 5,
    EVENTS_PROGRAM = 1 << 6,
    EVENTS_SUMS = 1 << 7,
    EVENTS_EPOCHS = 1 << 8,
};

/* Each is named after its OTF2 record. The comments list the fields that it sets. */
enum event_kind {
    /* EVENTS_MPI: `mpi` */
    EVENT_SEND,                /* peer comm tag bytes */
    EVENT_ISEND,               /* peer comm tag bytes request */
    EVENT_ISEND_COMPLETE,      /* request */
    EVENT_RECV,                /* peer comm tag bytes */
    EVENT_IRECV_REQUEST,       /* request */
    EVENT_IRECV,               /* peer comm tag bytes request */
    EVENT_REQUEST_TEST,        /* request */
    EVENT_REQUEST_CANCELLED,   /* request */
    EVENT_COLLECTIVE_BEGIN,    /* none; after a gap there is only the end */
    EVENT_COLLECTIVE_END,      /* op comm peer (the root) bytes (sent) received */
    EVENT_COLLECTIVE_REQUEST,  /* request */
    EVENT_COLLECTIVE_COMPLETE, /* op comm peer bytes received request */
    EVENT_PARAMETER,           /* bytes (its value); for ParameterUnsignedInt */
    /* EVENTS_RMA: `mpi`, with the window's communicator */
    EVENT_RMA_PUT,            /* peer comm bytes request */
    EVENT_RMA_GET,            /* peer comm received request */
    EVENT_RMA_ATOMIC,         /* peer comm bytes received request */
    EVENT_RMA_COLLECTIVE_END, /* op comm peer bytes received */
    /* EVENTS_EPOCHS: `epoch` */
    EVENT_RMA_GROUP_SYNC,   /* window group */
    EVENT_RMA_REQUEST_LOCK, /* window target is_exclusive; for RmaAcquireLock too */
    EVENT_RMA_RELEASE_LOCK, /* window target */
    /* EVENTS_THREADS: `thread` */
    EVENT_FORK,          /* paradigm number (threads asked for) */
    EVENT_JOIN,          /* paradigm */
    EVENT_TEAM_BEGIN,    /* comm */
    EVENT_TEAM_END,      /* comm */
    EVENT_ACQUIRE_LOCK,  /* paradigm id (the lock) number (the order) */
    EVENT_RELEASE_LOCK,  /* paradigm id number */
    EVENT_TASK_CREATE,   /* comm id (the creator) number (the generation) */
    EVENT_TASK_SWITCH,   /* comm id number; after the old task's leaves, before the new enters */
    EVENT_TASK_COMPLETE, /* comm id number */
    EVENT_THREAD_CREATE, /* comm number */
    EVENT_THREAD_BEGIN,  /* comm number */
    EVENT_THREAD_WAIT,   /* comm number */
    EVENT_THREAD_END,    /* comm number */
    /* EVENTS_IO: `io` */
    EVENT_IO_CREATE,    /* handle */
    EVENT_IO_DESTROY,   /* handle */
    EVENT_IO_DUPLICATE, /* handle (the new one) old_handle */
    EVENT_IO_SEEK,      /* handle bytes (the new offset) */
    EVENT_IO_BEGIN,     /* handle mode flags bytes (asked for) id */
    EVENT_IO_ISSUED,    /* handle id */
    EVENT_IO_COMPLETE,  /* handle bytes (moved; UINT64_MAX after a failure) id */
    EVENT_IO_CANCELLED, /* handle id */
    /* EVENTS_METRICS: `metric` */
    EVENT_METRIC,
    /* EVENTS_SAMPLES: `sample` */
    EVENT_SAMPLE,
    /* EVENTS_PROGRAM */
    EVENT_PROGRAM_BEGIN, /* `program` is its name */
    EVENT_PROGRAM_END,
    EVENT_PAUSE,
    EVENT_RESUME,
    /* Between these two lies a gap, whose events are only in the totals. All calls but the root are
     * left before it, and those that are open after it are entered with `calls` 0. */
    EVENT_GAP_BEGIN,
    EVENT_GAP_END,
    /* EVENTS_SUMS, which only totals have */
    EVENT_SLICE, /* `slice` begins */
    EVENT_SUM,   /* `sum` is a fact of the innermost call; summed.h maps its ids */
};

struct event {
    enum event_kind kind;
    union {
        struct {
            uint32_t peer, comm, tag;
            OTF2_CollectiveOp op;
            uint64_t bytes, received, request;
        } mpi;
        struct {
            uint32_t window, group;
            uint32_t target; /* NONE stands for all */
            bool is_exclusive;
        } epoch;
        struct {
            OTF2_Paradigm paradigm;
            uint32_t comm, id;
            uint64_t number;
        } thread;
        struct {
            uint32_t handle, old_handle;
            OTF2_IoOperationMode mode;
            OTF2_IoOperationFlag flags;
            uint64_t bytes, id;
        } io;
        struct {
            uint32_t count;
            const uint32_t *members; /* indexes of trace.metrics */
            const double *values;    /* scaled */
        } metric;
        struct {
            uint32_t context, sampler;
            uint64_t count; /* of periods */
        } sample;
        struct {
            uint64_t begin, end;
        } slice;
        const struct totals_row *sum;
        const char *program;
    };
};

struct cursor;
struct trace;

/* The group that an event names. */
const struct group *trace_group(const struct trace *trace, uint32_t index);

/* The index of the attribute of that name, or NONE. Look it up once, in `create`. */
uint32_t trace_find_attribute(const struct trace *trace, const char *name);

/* An attribute of the record that is being delivered, an Enter or a Leave too; false if it has
 * none. An integer is given as it is, and a region, site, calling context, communicator, file or
 * handle as its index. */
bool cursor_attribute(const struct cursor *at, uint32_t attribute, uint64_t *value);

#endif
