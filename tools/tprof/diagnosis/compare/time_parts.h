/* How many threads work in a run, and what they do with its elapsed time. */
#ifndef TPROF_DIAGNOSIS_COMPARE_TIME_PARTS_H
#define TPROF_DIAGNOSIS_COMPARE_TIME_PARTS_H
#include "tools/tprof/diagnosis/compare/function_times.h"
#include "tools/tprof/diagnosis/overview.h"

enum elapsed_part {
    IN_MPI,
    IN_OPENMP, /* threads wait for each other, or are left out of a team */
    IN_SERIAL, /* threads are idle while another works alone */
    IN_IO,
    IN_START_UP, /* in MPI_Init and MPI_Finalize, before a rank's start and after its end */
    IN_COMPUTING,
    ELAPSED_PARTS
};

struct time_parts {
    double threads; /* that work side by side in the mean rank */
    /* Means over those threads, which add up to the elapsed time. What is not known is NAN. File
     * I/O that was not recorded is part of IN_COMPUTING. */
    double seconds[ELAPSED_PARTS];
    double waiting; /* at most this much of them is spent waiting for other threads or ranks */
    const char *unrecorded; /* what else was not recorded, in words; or NULL */
};

struct time_parts split_elapsed(struct trace *trace, const struct overview *overview,
                                const rank_threads_array *ranks,
                                const struct function_times *functions);

#endif
