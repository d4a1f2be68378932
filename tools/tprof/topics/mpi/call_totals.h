/* Counts the MPI calls and records of one thread, and then of its process. */
#ifndef TPROF_TOPICS_MPI_CALL_TOTALS_H
#define TPROF_TOPICS_MPI_CALL_TOTALS_H
#include "common/base/map.h"
#include "tools/tprof/topics/mpi/comm_totals.h"

struct usage_table {
    struct map index;
    mpi_usages rows;
};

struct flow_table {
    struct map index;
    mpi_flows rows;
    struct mpi_sizes sizes[TOTALS_SIZE_CLASSES];
};

/* The start or the end of a request, while the other has not been seen. */
struct request_event {
    struct event event;
    uint32_t function, site;
    struct mpi_cost poster; /* of the call that only posted it, once that has ended */
};

/* What the records of the open MPI call have said, for the row that will get its time. */
struct open_mpi_call {
    size_t depth;    /* of its frame, or 0 if there is no such call */
    uint64_t posted; /* the last receive or collective that it has posted */
    struct totals_subject subject;
    bool has_subject;
};

struct extent {
    uint64_t first, last;
    bool has_begun;
};

/* To make empty totals, set `rank` and leave the rest zero. */
struct call_totals {
    uint32_t rank;
    struct usage_table usages;
    struct flow_table messages, transfers;
    struct comm_table comms;
    struct open_mpi_call call;
    uint64_t latest_receive; /* its request */
    struct map start_index;
    ARRAY(struct request_event) starts;
    ARRAY(struct request_event) ends; /* of requests that another thread started */
    struct extent of_calls;           /* as they are passed to the analysis */
    struct extent of_sums; /* as the totals have it, which are not played in the order of time */
    uint64_t vacant;       /* the ticks between threads that share the location */
    uint64_t thread_end;   /* the time of the latest, or 0 */
    unsigned depth;        /* of MPI calls */
};

/* The row for a function and a site, which is added if it is new. */
struct mpi_cost *cost_of(struct usage_table *table, uint32_t function, uint32_t site);
void add_cost(struct mpi_cost *sum, struct mpi_cost cost);
/* Negative sums take messages back. */
void add_flows(struct flow_table *table, struct mpi_flow sum, unsigned size_class);

/* call_sums.c. Counts a row of a long run's totals, which is a fact of the innermost call. */
void call_totals_add_sum(struct call_totals *totals, const struct cursor *at,
                         const struct totals_row *row);

/* For struct analysis; `local` is a struct call_totals. */
void call_totals_enter(void *local, const struct cursor *at, const struct frame *frame);
void call_totals_leave(void *local, const struct cursor *at, const struct frame *frame);
void call_totals_event(void *local, const struct cursor *at, const struct event *event);

/* A thread's ticks from its first call to the end of its last. */
uint64_t call_totals_span(const struct call_totals *totals, const struct cursor *at);

/* Adds a thread's usages and unpaired starts and ends to those of its process. */
void call_totals_join(struct call_totals *process, const struct call_totals *thread);
/* Pairs the requests that one thread started and another ended. An end without a start counts for
 * its own call. */
void call_totals_pair_requests(struct call_totals *process);
void call_totals_clear(struct call_totals *totals);

#endif
