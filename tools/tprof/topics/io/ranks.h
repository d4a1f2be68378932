/* The file I/O of the mean rank, of the busiest one, and of the processes beside the ranks. */
#ifndef TPROF_TOPICS_IO_RANKS_H
#define TPROF_TOPICS_IO_RANKS_H
#include "tools/tprof/topics/mean_and_max.h"

/* The figures are NAN if file I/O was not recorded. */
struct io_of_ranks {
    struct mean_and_max seconds, bytes_read, bytes_written;
};

/* The sums over the processes that are no ranks, such as workers. */
struct io_of_others {
    uint32_t processes; /* those that did any I/O */
    double seconds, bytes_read, bytes_written;
};

/* Both read io_analysis. */
struct io_of_ranks io_of_ranks(struct trace *trace);
struct io_of_others io_of_others(struct trace *trace);

#endif
