/* Keeps the readings of a process's resident memory in a fixed room (struct spool_pulse). */
#ifndef TPROF_WATCH_RSS_H
#define TPROF_WATCH_RSS_H
#include "common/format/watch.h"

/* Readings must come in the order of time. */
void rss_add(struct spool_pulse *pulse, struct rss_reading reading);

#endif
