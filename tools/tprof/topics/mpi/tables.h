/* What the files that write the tables of tprof mpi share. */
#ifndef TPROF_TOPICS_MPI_TABLES_H
#define TPROF_TOPICS_MPI_TABLES_H
#include "tools/tprof/output/cells.h"
#include "tools/tprof/reader/gaps.h"
#include "tools/tprof/topics/mpi/traffic.h"

#include <math.h>

/* The columns and cells of a struct mpi_cost. Its share is of `span` ticks. */
#define COST_COLUMNS                                                                               \
    {"calls", "Calls", UNIT_COUNT}, {"time_s", "Time", UNIT_SECONDS},                              \
        {"share", "Share", UNIT_FRACTION}, {"bytes", NULL, UNIT_BYTES},                            \
        {"bytes_sent", "Sent", UNIT_BYTES}, {"bytes_received", "Received", UNIT_BYTES},
#define COST_CELLS(trace, cost, span)                                                              \
    cell_count((cost).calls), cell_ticks(trace, (cost).ticks), cell_share(cost, span),             \
        BYTES_CELLS(cost)
#define BYTES_CELLS(cost)                                                                          \
    cell_bytes(cost, OMITS_SENT | OMITS_RECEIVED), cell_bytes(cost, OMITS_SENT),                   \
        cell_bytes(cost, OMITS_RECEIVED)

static inline json_t *cell_share(struct mpi_cost cost, double span)
{
    return cell_number(span > 0 ? (double)cost.ticks / span : NAN);
}

/* `parts` has OMITS_SENT for the bytes sent, and OMITS_RECEIVED for those received. */
static inline json_t *cell_bytes(struct mpi_cost cost, unsigned parts)
{
    if (cost.omissions & parts)
        return json_null();
    return cell_count((parts & OMITS_SENT ? cost.sent : 0) +
                      (parts & OMITS_RECEIVED ? cost.received : 0));
}

struct mpi_report {
    struct report *report;
    const struct trace *trace;
    const struct mpi_traffic *traffic;
    double span; /* of all ranks together */
};

/* The least and the most bytes of a size class. */
static inline uint64_t class_least(unsigned size_class)
{
    return size_class > 0 ? UINT64_C(1) << (size_class - 1) : 0;
}

static inline uint64_t class_most(unsigned size_class)
{
    return size_class > 0 ? 2 * class_least(size_class) - 1 : 0;
}

/* comm_tables.c */
void add_comm_tables(const struct mpi_report *mpi);

#endif
