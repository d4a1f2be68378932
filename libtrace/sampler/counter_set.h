/* A counter set is one thread's running counters, from any mix of sources. Only that thread may
 * call these functions on it. */
#ifndef TPROF_SAMPLER_COUNTER_SET_H
#define TPROF_SAMPLER_COUNTER_SET_H
#include "libtrace/sampler/counter_perf.h"

struct counter_set {
    const struct event_list *list;
    uint32_t counts[EVENT_SOURCES];         /* how many of its events each source has */
    uint64_t baselines[TPROF_MAX_COUNTERS]; /* what to subtract from each source's reading */
    uint64_t latest[TPROF_MAX_COUNTERS];    /* the counts that were last returned */
    struct perf_counters perf;
    int papi_set;
    bool has_papi_set;
    bool has_gap;    /* its perf events had to be opened again */
    bool has_missed; /* the kernel has not counted them all the time */
};

/* Returns NULL, or else the reason for a failure, after which nothing needs stopping. `list` must
 * outlive the set. */
const char *counter_set_start(struct counter_set *set, const struct event_list *list);

/* Stores each event's count since the start. */
bool counter_set_read(struct counter_set *set, uint64_t *values);

void counter_set_stop(struct counter_set *set);

/* Why the events cannot be counted together, or NULL. */
const char *counter_set_try(const struct event_list *list);

#endif
