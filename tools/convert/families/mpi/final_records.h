/* What the digest of a rank that was killed or is alive says of its end. The ids are the process's
 * own. SPOOL_MPI_FINAL_LANE has a struct final_lane, and so on. */
#ifndef TPROF_CONVERT_FAMILIES_MPI_FINAL_RECORDS_H
#define TPROF_CONVERT_FAMILIES_MPI_FINAL_RECORDS_H
#include "common/format/channels.h"
#include "common/format/standing.h"

struct final_thread {
    uint64_t since, seen, longest, blocked_at;
    uint32_t stream, region;
    uint32_t state; /* enum standing_state */
    uint32_t is_shared;
};

/* An operation that has not ended. Those of a process come in the order of their posting. */
struct final_operation {
    struct spool_awaited
        what;            /* a collective has its root as the peer, and its number as the tag */
    uint32_t collective; /* enum spool_operation, or SPOOL_MPI_NONE */
    uint32_t waiter;     /* the stream of the thread that waits for it, or SPOOL_MPI_NONE */
};

/* The sends that the process has begun on a lane, or the receives that it has finished. */
struct final_lane {
    struct spool_lane lane;
    uint64_t count, tags;
    uint32_t last_tag; /* or SPOOL_MPI_NONE */
    uint32_t unused;
};

/* How many collectives, or meetings, the process has begun on a communicator. */
struct final_reached {
    uint32_t comm, is_of_meetings, count;
    uint32_t is_stale; /* more may lie in a gap or a pause */
    uint32_t history;  /* a byte for each of the last four: 1 + its operation, or 0 if unknown */
};

#endif
