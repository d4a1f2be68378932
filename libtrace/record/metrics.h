/* Metrics: counters, which are read at each entry and exit, and gauges, which an adapter records
 * whenever it likes. */
#ifndef TPROF_RECORD_METRICS_H
#define TPROF_RECORD_METRICS_H
#include "libtrace/record/recorder.h"

/* The function that reads the counters, or NULL if there are none. */
extern HIDDEN bool (*metrics_reader)(uint64_t *values);

static inline bool metrics_have_counters(void)
{
    return UNLIKELY(LOAD(metrics_reader) != NULL);
}

/* Records the counters, if there are any and `thread` is the calling one. */
void metrics_record_counters(struct tprof_thread *thread, uint64_t time);

#endif
