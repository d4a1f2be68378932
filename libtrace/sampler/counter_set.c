#include "libtrace/sampler/counter_set.h"

#include "common/format/clock.h"
#include "libtrace/sampler/counter_papi.h"

#include <sys/resource.h>
#include <time.h>

/* Counting goes on from the latest values. What happened since those is lost. */
static bool reopen_perf(struct counter_set *set)
{
    perf_counters_close(&set->perf);
    for (uint32_t i = 0; i < set->list->count; i++)
        if (set->list->items[i].source == FROM_PERF)
            set->baselines[i] = -set->latest[i];
    return perf_counters_open(&set->perf, set->list) == NULL;
}

static bool read_perf(struct counter_set *set, uint64_t *values)
{
    enum perf_reading reading = perf_counters_read(&set->perf, values);

    set->has_gap |= reading == PERF_CLOSED;
    set->has_missed |= reading == PERF_IN_PART || reading == PERF_DISPLACED;
    if (reading >= PERF_CLOSED && reopen_perf(set))
        reading = perf_counters_read(&set->perf, values);
    return reading < PERF_CLOSED;
}

static uint64_t from_usage(const struct rusage *usage, uint64_t figures)
{
    return (figures & USAGE_MINOR_FAULTS ? usage->ru_minflt : 0) +
           (figures & USAGE_MAJOR_FAULTS ? usage->ru_majflt : 0) +
           (figures & USAGE_SWITCHES ? usage->ru_nvcsw + usage->ru_nivcsw : 0);
}

bool counter_set_read(struct counter_set *set, uint64_t *values)
{
    uint64_t perf[TPROF_MAX_COUNTERS] = {0}, *next_perf = perf;
    long long papi[TPROF_MAX_COUNTERS] = {0}, *next_papi = papi;
    struct rusage usage = {0};
    struct timespec clock = {0};

    if ((set->counts[FROM_PERF] > 0 && !read_perf(set, perf)) ||
        (set->has_papi_set && !papi_read(set->papi_set, papi)) ||
        (set->counts[FROM_USAGE] > 0 && getrusage(RUSAGE_THREAD, &usage) != 0) ||
        (set->counts[FROM_CLOCK] > 0 && clock_gettime(CLOCK_THREAD_CPUTIME_ID, &clock) != 0))
        return false;
    for (uint32_t i = 0; i < set->list->count; i++) {
        const struct counted_event *event = &set->list->items[i];
        uint64_t reading = event->source == FROM_PERF    ? *next_perf++
                           : event->source == FROM_PAPI  ? (uint64_t)*next_papi++
                           : event->source == FROM_USAGE ? from_usage(&usage, event->config)
                                                         : clock_ns_of(clock);

        /* PAPI derives some events by subtraction, and those can fall. */
        if ((int64_t)(reading - set->baselines[i] - set->latest[i]) > 0)
            set->latest[i] = reading - set->baselines[i];
        values[i] = set->latest[i];
    }
    return true;
}

const char *counter_set_start(struct counter_set *set, const struct event_list *list)
{
    uint64_t first[TPROF_MAX_COUNTERS] = {0};

    *set = (struct counter_set){.list = list};
    for (uint32_t i = 0; i < list->count; i++)
        set->counts[list->items[i].source]++;

    const char *obstacle = perf_counters_open(&set->perf, list);

    if (obstacle == NULL && set->counts[FROM_PAPI] > 0) {
        obstacle = papi_start(list, &set->papi_set);
        set->has_papi_set = obstacle == NULL;
    }
    if (obstacle == NULL && !counter_set_read(set, first))
        obstacle = TOO_FEW_COUNTERS;
    if (obstacle != NULL)
        counter_set_stop(set);
    for (uint32_t i = 0; i < list->count; i++) {
        set->baselines[i] = first[i];
        set->latest[i] = 0;
    }
    return obstacle;
}

void counter_set_stop(struct counter_set *set)
{
    perf_counters_close(&set->perf);
    if (set->has_papi_set)
        papi_stop(set->papi_set);
    set->has_papi_set = false;
}

const char *counter_set_try(const struct event_list *list)
{
    struct counter_set set;
    const char *obstacle = counter_set_start(&set, list);

    if (obstacle == NULL)
        counter_set_stop(&set);
    return obstacle;
}
