/* Sums MPI's calls, time and bytes for each communicator, and for each form of collective on it
 * (common/format/totals.h). Single events are summed by the rules of common/sums/mpi.c, so that a
 * long run has the same figures as its whole trace. */
#ifndef TPROF_TOPICS_MPI_COMM_TOTALS_H
#define TPROF_TOPICS_MPI_COMM_TOTALS_H
#include "common/format/totals.h"
#include "tools/tprof/topics/mpi/traffic.h"

/* A table of all zeros is empty. In its subjects, `comm` is an index into the trace's, and `start`
 * is the function that starts a collective. */
struct comm_table {
    struct intern index;
    mpi_comm_usages rows;
    uint32_t latest; /* the row that was asked for last */
};

/* The row for a subject, which is added if it is new. */
struct mpi_comm_usage *comm_usage_of(struct comm_table *table, struct totals_subject subject);

/* The subject of a collective's end. Its form is TOTALS_NO_FORM if it only makes or frees one. */
struct totals_subject collective_subject(const struct event *end, uint32_t function);

void comm_table_join(struct comm_table *sum, const struct comm_table *part);
void comm_table_free(struct comm_table *table);

/* The sums of a run. Communicators of one name and size count as one, so that those made at one
 * line do not take a row each. */
struct comm_sums {
    uint32_t *first_alike; /* for each communicator */
    struct comm_table comms, collectives, sizes;
    uint64_t several_ticks;
};

void comm_sums_begin(struct comm_sums *sums, const struct trace *trace);
void comm_sums_add_process(struct comm_sums *sums, const struct comm_table *process);
/* Hands the sums to `traffic`. */
void comm_sums_end(struct comm_sums *sums, struct mpi_traffic *traffic);

#endif
