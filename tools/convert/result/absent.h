/* Keeps the work and the files of a launch from growing with the square of its ranks.
 *
 * A process that finds no other running writes the archive. In a large launch that would happen
 * many times: to each of the ranks that run one after the other, and in each result if the hosts
 * have no folder in common, with two empty files for each rank of the other hosts. Such an archive
 * is left to the last rank, or else to the first command that reads the result. Only one result of
 * a job has its first selected rank, so that one need not wait. */
#ifndef TPROF_CONVERT_RESULT_ABSENT_H
#define TPROF_CONVERT_RESULT_ABSENT_H
#include "common/format/process.h"

#include <stdbool.h>

enum absence {
    ABSENT_FEW,       /* the archive is to be written now */
    ABSENT_FOR_NOW,   /* ranks without MPI have yet to start */
    ABSENT_ELSEWHERE, /* the first rank of the MPI job and most others are not in this result */
};

/* `header` is that of the process which has just ended as the last. */
enum absence absent_ranks(const char *result, const struct spool_process *header);

#endif
