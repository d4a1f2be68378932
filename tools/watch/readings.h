/* Keeps the readings of one figure over a process's life in a fixed room. */
#ifndef TPROF_WATCH_READINGS_H
#define TPROF_WATCH_READINGS_H
#include "common/format/watch.h"

/* Readings must come in the order of time. */
void readings_add(struct spool_readings *readings, struct spool_reading reading);

#endif
