/* One thread's running counters. Each function is for that thread to call. */
#ifndef TPROF_SAMPLER_COUNTER_SET_H
#define TPROF_SAMPLER_COUNTER_SET_H
#include "libtrace/sampler/counter_events.h"

struct meter {
    const struct event_list *list;
    uint32_t counts[EVENT_SOURCES]; /* of its events, by source */
    uint64_t origins[TPROF_MAX_COUNTERS], latest[TPROF_MAX_COUNTERS];
    uint32_t perf_count;
    struct {
        int fd;
        uint64_t id;
    } perf[TPROF_MAX_COUNTERS]; /* a group, which the first leads */
    int papi_set;
    bool has_papi_set;
};

/* Returns NULL, or why not, with nothing to stop. `list` must outlive the meter. */
const char *meter_start(struct meter *meter, const struct event_list *list);

/* Stores each event's count since the start. */
bool meter_read(struct meter *meter, uint64_t *values);

void meter_stop(struct meter *meter);

/* Why the events cannot be counted together, or NULL. */
const char *meter_try(const struct event_list *list);

#endif
