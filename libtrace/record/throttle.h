/* Throttling: a function that proves very frequent and very short stops being recorded. */
#ifndef TPROF_RECORD_THROTTLE_H
#define TPROF_RECORD_THROTTLE_H
#include "libtrace/record/thread.h"

/* A function is judged each time that one thread has called it this many times. */
#define THROTTLE_CALLS 100000

/* Counts a call that has just returned, also in a pause. Needs the guard. */
void throttle_count(struct tprof_thread *thread, const void *function, uint32_t region,
                    uint64_t start, uint64_t end);

/* Counts a call that begins after the recording has stopped for good. `region` may be 0. */
void throttle_count_lost(const void *function, uint32_t region);

#endif
