/* What the ranks did in MPI: calls, bytes, peers and places. Its size grows with the number of
 * distinct peers and places, not with the number of events. */
#ifndef TPROF_TOPICS_MPI_TRAFFIC_H
#define TPROF_TOPICS_MPI_TRAFFIC_H
#include "common/format/totals.h"
#include "tools/tprof/reader/analysis.h"

/* The bytes of a request count for the call that started it, not for the wait. */
struct mpi_cost {
    uint64_t calls, ticks, sent, received;
    unsigned omissions; /* of gaps.h: what is not known of it */
};

/* `function` is an index into the trace's functions, and `site` into its sites, or NONE. */
struct mpi_usage {
    uint32_t function, site;
    struct mpi_cost cost;
};

typedef ARRAY(struct mpi_usage) mpi_usages;

struct mpi_rank {
    uint32_t process;
    uint64_t span; /* ticks from first to last call, summed over the threads that use MPI */
    struct mpi_cost total;
    mpi_usages functions; /* the longest first; without sites */
};

/* What was done on a communicator, or in one form of collective on it. */
struct mpi_comm_usage {
    struct totals_subject subject; /* see comm_totals.h */
    struct mpi_cost cost;          /* a non-blocking operation's calls include its wait */
    uint64_t collectives;
    uint32_t ranks; /* that took part */
};

typedef ARRAY(struct mpi_comm_usage) mpi_comm_usages;

/* World ranks. One-sided data flows from the origin for a put and from the target for a get. */
struct mpi_flow {
    uint32_t from, to;
    uint64_t messages, bytes;
};

typedef ARRAY(struct mpi_flow) mpi_flows;

/* The messages of one size class (totals.h). */
struct mpi_sizes {
    uint64_t messages, bytes;
};

struct mpi_traffic {
    ARRAY(struct mpi_rank) ranks;  /* those in the view, and any other process that calls MPI */
    mpi_usages functions, sites;   /* over all ranks, the longest first */
    mpi_flows messages, transfers; /* point-to-point and one-sided, by sender and receiver */
    struct mpi_sizes message_sizes[TOTALS_SIZE_CLASSES], transfer_sizes[TOTALS_SIZE_CLASSES];
    /* The longest first. The forms in `collectives` all have the size class 0. */
    mpi_comm_usages comms, collectives, collective_sizes;
    uint64_t several_ticks; /* in calls that end requests on several communicators */
    unsigned omissions;     /* of all functions */
};

/* Its result is a struct mpi_traffic. */
extern const struct analysis mpi_analysis;

#endif
