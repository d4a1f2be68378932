/* MPI's records and definitions. They are stored in spools: add, never renumber.
 * Peers, roots and targets are ranks of MPI_COMM_WORLD. */
#ifndef TPROF_FORMAT_MPI_H
#define TPROF_FORMAT_MPI_H
#include "common/format/kinds.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The comments name the structs below without their prefix spool_. */
enum spool_mpi_kind {
    /* Definitions */
    SPOOL_MPI_GROUP = TPROF_KIND(TPROF_FAMILY_MPI, 0), /* group, then rank_run[] */
    SPOOL_MPI_COMM,                                    /* comm, then its name */
    SPOOL_MPI_COMM_NAME,                               /* uint32_t comm, then its new name */
    SPOOL_MPI_GRID,                                    /* uint32_t comm, then dimension[] */
    SPOOL_MPI_WINDOW,                                  /* window */
    SPOOL_MPI_MARKS,                                   /* mark[]; only in a digest */
    SPOOL_MPI_COUNTS_UNRECORDED, /* no payload: UNRECORDED records cover all that is missing */
    SPOOL_MPI_REFUSED,           /* collective: MPI refused it, so its BEGIN is void */
    SPOOL_MPI_HAS_UNRECORDED,    /* no payload; only in a digest */
    SPOOL_MPI_COMM_SITE,         /* uint32_t comm, then the region of the call that made it */
    /* Only in the digest of a process that was killed or is alive. The converter's
     * families/mpi/final_records.h has their structs. */
    SPOOL_MPI_FINAL_THREAD = TPROF_KIND(TPROF_FAMILY_MPI, 24),
    SPOOL_MPI_FINAL_OPERATION,
    SPOOL_MPI_FINAL_LANE,
    SPOOL_MPI_FINAL_REACHED,
    SPOOL_MPI_FINAL_COUNTS, /* no payload: the lanes have all of the process's messages */

    /* Records. A non-blocking operation is POSTED, and later DONE or CANCELLED with the same
     * request id. */
    SPOOL_MPI_SEND = TPROF_KIND(TPROF_FAMILY_MPI, 32), /* message */
    SPOOL_MPI_RECEIVE,                                 /* message */
    SPOOL_MPI_SEND_POSTED,                             /* posted_message */
    SPOOL_MPI_SEND_DONE,                               /* uint64_t request */
    SPOOL_MPI_RECEIVE_POSTED,                          /* uint64_t request */
    SPOOL_MPI_RECEIVE_DONE,                            /* posted_message */
    SPOOL_MPI_CANCELLED,                               /* uint64_t request */
    SPOOL_MPI_COLLECTIVE_BEGIN,                        /* collective */
    SPOOL_MPI_COLLECTIVE_END,                          /* volume */
    SPOOL_MPI_COLLECTIVE_POSTED,                       /* started_collective, or its request */
    SPOOL_MPI_COLLECTIVE_DONE,                         /* posted_collective */
    /* The same as above, but with the one word of spool_shorten in place of the message. */
    SPOOL_MPI_SHORT_SEND,
    SPOOL_MPI_SHORT_RECEIVE,
    SPOOL_MPI_SHORT_SEND_POSTED,
    SPOOL_MPI_SHORT_RECEIVE_DONE,
    /* A RECEIVE_POSTED that says what it wants. A wildcard is SPOOL_MPI_NONE. */
    SPOOL_MPI_RECEIVE_WANTED, /* posted_message */
    /* The same in one word of spool_shorten. In place of the bytes, it has the request id minus
     * that of the thread's previous record of these two kinds, if there is one. */
    SPOOL_MPI_SHORT_RECEIVE_WANTED,
    SPOOL_MPI_FREED_RECEIVE_DONE, /* posted_message: a RECEIVE_DONE that no call waited for */
    SPOOL_MPI_UNRECORDED,         /* unrecorded */
    /* Says where the request was started that the next record ends. It is there if another thread
     * started it, or if ids have risen by SPOOL_MPI_OLD_REQUEST or more since. */
    SPOOL_MPI_STARTED_IN, /* pending */
    /* These occur only in a stream's state (piece.h), where the first comes last. */
    SPOOL_MPI_STATE,   /* mpi_state, then the sums' mpi_open_call (sums/summer.h) */
    SPOOL_MPI_CHANNEL, /* lane_count (channels.h) */
    SPOOL_MPI_PENDING, /* pending: a request that has not ended; they come in any order */
    /* These two only let the sums forget something. */
    SPOOL_MPI_ENDED_ELSEWHERE, /* uint64_t request: another thread has ended it */
    SPOOL_MPI_COMM_GONE,       /* uint64_t comm: it was freed, and no other will have its id */
    SPOOL_MPI_MEETING,         /* meeting */

    /* Records of one-sided communication. Each has an rma, whose last words are left out if they
     * are zeros. */
    SPOOL_RMA_COLLECTIVE_BEGIN = TPROF_KIND(TPROF_FAMILY_MPI, 64),
    SPOOL_RMA_COLLECTIVE_END,
    SPOOL_RMA_PUT,
    SPOOL_RMA_GET,
    SPOOL_RMA_ACCUMULATE,
    SPOOL_RMA_FETCH_AND_ACCUMULATE,
    SPOOL_RMA_COMPARE_AND_SWAP,
    SPOOL_RMA_DONE,
    SPOOL_RMA_LOCK_EXCLUSIVE,
    SPOOL_RMA_LOCK_SHARED,
    SPOOL_RMA_UNLOCK,
    SPOOL_RMA_SYNC,
    SPOOL_RMA_EPOCH_BEGIN,
    SPOOL_RMA_EPOCH_END,
};

/* This stands for no id, for no root, or for all targets of a window. */
#define SPOOL_MPI_NONE UINT32_MAX
/* The root on an inter-communicator: MPI_ROOT and MPI_PROC_NULL. */
#define SPOOL_MPI_ROOT_SELF (UINT32_MAX - 1)
#define SPOOL_MPI_ROOT_THIS_GROUP (UINT32_MAX - 2)

/* A group's members are stored as runs of `count` ranks: first, first + stride, and so on. */
struct spool_rank_run {
    uint32_t first, count;
    int32_t stride;
};

/* An `id` holds only within its process. An `identity` is the same in all processes, and lets the
 * converter match their definitions. */
struct spool_group {
    uint64_t identity; /* a hash of the members, in order */
    uint32_t id, size;
};

struct spool_comm {
    uint64_t identity;
    uint32_t id, group, remote_group, parent; /* the last two may be SPOOL_MPI_NONE */
};

/* One dimension of a Cartesian communicator. */
struct spool_dimension {
    uint32_t size, is_periodic;
};

struct spool_window {
    uint64_t identity;
    uint32_t id, comm;
};

/* A "mark" is the time at which a message or a collective operation left a process, or arrived at
 * one. Of the marks that share a key, in all processes, no arrival can come before a departure.
 * That bounds the offsets between the processes' clocks. The lowest bit of an arrival's key is 1,
 * and that of a departure's is 0. */
struct spool_mark {
    uint64_t key, time;
};

struct spool_message {
    uint64_t bytes;
    uint32_t comm, peer, tag, unused;
};

struct spool_posted_message {
    struct spool_message message;
    uint64_t request;
};

/* Most messages fit into one word. From the top, it has 20 bits for the bytes, 18 for the tag, 16
 * for the peer and 10 for the communicator. Returns false if this message does not fit. */
static inline bool spool_shorten(struct spool_message message, uint64_t *word)
{
    *word = message.bytes << 44 | (uint64_t)message.tag << 26 | message.peer << 10 | message.comm;
    return (message.bytes >> 20 | message.tag >> 18 | message.peer >> 16 | message.comm >> 10) == 0;
}

/* A returned struct would be copied, with loads that wait for its narrower stores. */
static inline void spool_lengthen(uint64_t word, struct spool_message *message)
{
    message->bytes = word >> 44;
    message->comm = word & 0x3ff;
    message->peer = word >> 10 & 0xffff;
    message->tag = word >> 26 & 0x3ffff;
    message->unused = 0;
}

/* Reads the payload of a record with a message, which has a request unless `is_blocking`. Returns
 * false if it is too short. */
static inline bool spool_read_message(uint16_t kind, const uint64_t *words, size_t size,
                                      bool is_blocking, struct spool_posted_message *posted)
{
    bool is_short = kind >= SPOOL_MPI_SHORT_SEND && kind <= SPOOL_MPI_SHORT_RECEIVE_DONE;
    size_t length = is_short ? 1 : sizeof posted->message / sizeof *words;

    if (size < (length + !is_blocking) * sizeof *words)
        return false;
    if (is_short)
        spool_lengthen(*words, &posted->message);
    else
        posted->message = *(const struct spool_message *)words;
    posted->request = is_blocking ? 0 : words[length];
    return true;
}

/* The same for both kinds of RECEIVE_WANTED. `*last` is the request of the thread's latest. */
static inline bool spool_read_wanted(uint16_t kind, const uint64_t *words, size_t size,
                                     uint64_t *last, struct spool_posted_message *wanted)
{
    if (kind == SPOOL_MPI_SHORT_RECEIVE_WANTED && size >= sizeof *words) {
        spool_lengthen(*words, &wanted->message);
        wanted->request = *last + wanted->message.bytes;
    } else if (!spool_read_message(kind, words, size, false, wanted)) {
        return false;
    }
    *last = wanted->request;
    return true;
}

/* Archives hold these numbers too, as TPROF::UNRECORDED::KIND. */
enum spool_unrecorded_kind {
    /* So many came before the next one that is recorded. For blocking collectives, the tag is the
     * operation. Those among neighbours are not counted. */
    SPOOL_UNRECORDED_SENDS,
    SPOOL_UNRECORDED_RECEIVES,
    SPOOL_UNRECORDED_COLLECTIVES,
    /* The receive `request` wants such a message, and may have taken one. If its start has no
     * record, it was posted here. A wildcard is SPOOL_MPI_NONE. */
    SPOOL_OPEN_RECEIVE,
    /* The receive `request` took such a message. With a count of 0, the request was cancelled. */
    SPOOL_ENDED_REQUEST,
    /* So many of the channel's sends, recorded or counted, may have been cancelled. */
    SPOOL_DOUBTFUL_SENDS,
    /* The counts of this process are wrong. */
    SPOOL_LOST_COUNT,
    SPOOL_UNRECORDED_KINDS
};

/* Stands for messages or collectives that took place but have no records of their own. */
struct spool_unrecorded {
    uint64_t count, request;
    uint32_t kind; /* enum spool_unrecorded_kind */
    uint32_t comm, peer, tag;
};

#define SPOOL_MPI_OLD_REQUEST 16384
/* The send of an MPI_Isendrecv has the id of its receive with this bit set. */
#define SPOOL_MPI_SEND_OF_EXCHANGE (UINT64_C(1) << 62)

struct spool_pending {
    struct spool_posted_message posted; /* what a send sends, or a receive wants; else zeros */
    uint32_t region;                    /* of the call that started it, with its call site */
    uint32_t kind; /* SPOOL_MPI_SEND_POSTED, RECEIVE_WANTED, RECEIVE_POSTED or COLLECTIVE_POSTED */
};

/* A thread counts the messages of this many lanes (channels.h). */
#define SPOOL_MPI_MAX_CHANNELS 4096

struct spool_mpi_state {
    uint64_t last_wanted;    /* the request that the next SHORT_RECEIVE_WANTED counts from */
    uint32_t lacks_channels; /* a channel without a SPOOL_MPI_CHANNEL may have had messages */
    uint32_t has_lost_count; /* the counts are wrong */
};

/* OTF2 gives its collective operations the same numbers. */
enum spool_operation {
    SPOOL_BARRIER,
    SPOOL_BCAST,
    SPOOL_GATHER,
    SPOOL_GATHERV,
    SPOOL_SCATTER,
    SPOOL_SCATTERV,
    SPOOL_ALLGATHER,
    SPOOL_ALLGATHERV,
    SPOOL_ALLTOALL,
    SPOOL_ALLTOALLV,
    SPOOL_ALLTOALLW,
    SPOOL_ALLREDUCE,
    SPOOL_REDUCE,
    SPOOL_REDUCE_SCATTER,
    SPOOL_SCAN,
    SPOOL_EXSCAN,
    SPOOL_REDUCE_SCATTER_BLOCK,
    SPOOL_CREATE,
    SPOOL_DESTROY,
    SPOOL_OPERATIONS
};

struct spool_collective {
    uint32_t comm, root;
    uint32_t sequence;   /* its place among the communicator's collectives, recorded or not */
    uint16_t operation;  /* enum spool_operation */
    uint16_t is_partial; /* it is among neighbours or between two groups, so not all ranks meet */
};

/* The bytes that one operation moved, as this process sees it. */
struct spool_volume {
    uint64_t sent, received;
};

struct spool_started_collective {
    uint64_t request;
    struct spool_collective collective;
};

/* The start of a collective call on a window or a file (standing.h). */
struct spool_meeting {
    uint32_t comm, sequence;
};

struct spool_posted_collective {
    struct spool_collective collective;
    struct spool_volume volume;
    uint64_t request;
};

struct spool_rma {
    uint32_t window;
    uint32_t target; /* a rank; but an epoch's group, and a collective's operation */
    uint64_t id;     /* pairs a transfer with its SPOOL_RMA_DONE */
    struct spool_volume volume;
};

/* Reads a payload of at least one word. */
static inline struct spool_rma spool_read_rma(const uint64_t *words, size_t size)
{
    const struct spool_rma *head = (const struct spool_rma *)words;
    size_t count = size / sizeof *words;

    return (struct spool_rma){head->window,
                              head->target,
                              count > 1 ? words[1] : 0,
                              {count > 2 ? words[2] : 0, count > 3 ? words[3] : 0}};
}

/* Mixes `value` into a hash. Identities and keys are made with it, so it is part of the format. */
static inline uint64_t spool_mix(uint64_t hash, uint64_t value)
{
    uint64_t bits = (hash + UINT64_C(0x9e3779b97f4a7c15)) * UINT64_C(0xd1342543de82ef95) ^ value;

    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

#endif
