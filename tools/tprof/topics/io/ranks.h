/* The file I/O of the mean rank and of the busiest one. */
#ifndef TPROF_TOPICS_IO_RANKS_H
#define TPROF_TOPICS_IO_RANKS_H
#include "tools/tprof/topics/mean_and_max.h"

/* The figures are NAN if file I/O was not recorded. */
struct io_of_ranks {
    struct mean_and_max seconds, bytes_read, bytes_written;
};

/* Reads io_analysis. */
struct io_of_ranks io_of_ranks(struct trace *trace);

#endif
