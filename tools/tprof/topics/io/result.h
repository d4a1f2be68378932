/* What file I/O cost, by file, process and caller.
 *
 * Only the outermost layer counts: what MPI-IO does through POSIX is kept apart, in `lower`.
 * Time is that of whole calls, summed over threads. The wait that completes a non-blocking
 * operation counts, the time between does not. */
#ifndef TPROF_TOPICS_IO_RESULT_H
#define TPROF_TOPICS_IO_RESULT_H
#include "tools/tprof/topics/io/groups.h"

struct io_result {
    io_entries entries; /* for io_groups_make */
    struct io_totals all;
    ARRAY(struct io_row) processes; /* the longest time first */
    bool has_batches;               /* some calls were counted but not timed */
    bool has_estimated_sites; /* totals do not say which line began some non-blocking operations */
};

/* False if there are no figures, rather than 0: the run was told not to record file I/O, or the
 * trace is another tool's and has none. */
bool io_was_collected(const struct trace *trace);

/* Fills in the sums, once all entries are there. */
void io_result_sum(struct io_result *result);
void io_result_free(struct io_result *result);

#endif
