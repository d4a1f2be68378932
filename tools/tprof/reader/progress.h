/* A progress bar on standard error, if that is a terminal and the work takes long. */
#ifndef TPROF_READER_PROGRESS_H
#define TPROF_READER_PROGRESS_H
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

struct progress {
    pthread_mutex_t lock;
    double total, done;
    double next_drawing; /* in seconds of the monotonic clock */
    bool enabled, drawn;
};

void progress_start(struct progress *progress, double total);
/* May be called from any thread. */
void progress_add(struct progress *progress, uint64_t done);
/* Wipes the bar. */
void progress_end(struct progress *progress);

#endif
