/* A figure summed up over ranks, threads or hosts. */
#ifndef TPROF_TOPICS_MEAN_AND_MAX_H
#define TPROF_TOPICS_MEAN_AND_MAX_H
#include "tools/tprof/reader/trace.h"

/* Without any known value, both figures are NAN and `where` is NONE. */
struct mean_and_max {
    double mean, max;
    uint32_t where; /* the index of the largest value */
};

/* Leaves out the values that are NAN. */
struct mean_and_max mean_and_max(const double *values, size_t count);

/* Returns `count` values that are all NAN, to free. */
double *unknown_values(size_t count);

#endif
