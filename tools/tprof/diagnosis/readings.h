/* Reads a property that has a process's readings over time, such as PROPERTY_RSS_READINGS. */
#ifndef TPROF_DIAGNOSIS_READINGS_H
#define TPROF_DIAGNOSIS_READINGS_H
#include "tools/tprof/reader/trace.h"

struct readings {
    const char *text; /* the rest of the property's value */
    uint64_t start;   /* the time of the process's first event */
    double ms;
};

struct reading {
    uint64_t time;
    uint64_t value; /* below 2^50 */
};

/* Its time is UINT64_MAX after the last one. */
struct reading next_reading(struct readings *readings, const struct trace *trace);

#endif
