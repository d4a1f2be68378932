/* Whether working threads had to share processors. */
#ifndef TPROF_DIAGNOSIS_BINDING_H
#define TPROF_DIAGNOSIS_BINDING_H
#include "tools/tprof/diagnosis/waits/waits.h"

/* A set of CPUs to which more working threads are confined than it has members. */
struct crowding {
    bool is_known;    /* the trace says where threads were bound */
    const char *cpus; /* NULL if there is no such set */
    uint32_t host, cpu_count, threads;
    char *ranks;                       /* in words, to free */
    uint32_t process;                  /* one of those */
    uint32_t host_ranks, host_threads; /* that work on the host, in this set or not */
    double cpu_seconds;                /* of those ranks' whole lives, or NAN */
    uint32_t crowded_hosts;
};

/* Finds the set with the most threads for each CPU. */
struct crowding find_crowding(const struct trace *trace, const struct waits *waits);

/* On how many CPUs a thread may run, or NAN. */
double bound_cpus(const struct location *location);

#endif
