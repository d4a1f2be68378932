/* What the ranks did in MPI: calls, bytes, peers and places. Its size grows with the number of
 * distinct peers and places, not with the number of events. */
#ifndef TPROF_TOPICS_MPI_TRAFFIC_H
#define TPROF_TOPICS_MPI_TRAFFIC_H
#include "tools/tprof/reader/analysis.h"

/* The bytes of a request count for the call that started it, not for the wait. */
struct mpi_cost {
    uint64_t calls, ticks, sent, received;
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

/* World ranks. One-sided data flows from the origin for a put and from the target for a get. */
struct mpi_flow {
    uint32_t from, to;
    uint64_t messages, bytes;
};

typedef ARRAY(struct mpi_flow) mpi_flows;

/* Class 0 holds empty messages, and class n those of 2^(n-1) up to 2^n - 1 bytes. */
#define MPI_SIZE_CLASSES 65

struct mpi_sizes {
    uint64_t messages, bytes;
};

struct mpi_traffic {
    ARRAY(struct mpi_rank) ranks;  /* those in the view, and any other process that calls MPI */
    mpi_usages functions, sites;   /* over all ranks, the longest first */
    mpi_flows messages, transfers; /* point-to-point and one-sided, by sender and receiver */
    struct mpi_sizes message_sizes[MPI_SIZE_CLASSES], transfer_sizes[MPI_SIZE_CLASSES];
};

/* Its result is a struct mpi_traffic. */
extern const struct analysis mpi_analysis;

#endif
