/* How a run's time divided, and how much memory it held, in each slice of time.
 *
 * The slices are those of the totals, if the view is read from them, and else about 50 of a round
 * length. Times are ticks in the view, summed over the selected ranks. */
#ifndef TPROF_DIAGNOSIS_COURSE_H
#define TPROF_DIAGNOSIS_COURSE_H
#include "tools/tprof/reader/analysis.h"

/* A moment of a thread counts for the first of these that holds. */
enum course_part {
    COURSE_PAUSED,
    COURSE_MPI_IO, /* in a call of file I/O, and in one of MPI */
    COURSE_IO,
    COURSE_MPI,
    COURSE_OPENMP, /* in a parallel region */
    COURSE_OTHER,
    COURSE_PARTS
};

/* The lowest or highest value of any rank. `rank` is NONE if no rank has one. */
struct course_extreme {
    uint64_t value;
    uint32_t rank;
};

struct course_slice {
    uint64_t begin, end;
    uint64_t main[COURSE_PARTS];               /* of the ranks' main threads */
    uint64_t others[COURSE_PARTS];             /* of their other threads */
    struct course_extreme least_mpi, most_mpi; /* of the main threads that ran in it */
    struct course_extreme most_rss;
    uint64_t rss_time; /* when that was read */
    double rss_sum;    /* over `rss_ranks` ranks */
    uint32_t rss_ranks;
};

struct course {
    ARRAY(struct course_slice) slices;
};

/* Its result is a struct course. */
extern const struct analysis course_analysis;

/* The part of a slice for which all threads have single events, from 0 to 1. */
double course_detail_share(const struct trace *trace, const struct course_slice *slice);

#endif
