/* The first step of the threads family: turns a process's records of OpenMP and POSIX threads into
 * OTF2's events. */
#ifndef TPROF_CONVERT_FAMILIES_THREADS_EVENTS_H
#define TPROF_CONVERT_FAMILIES_THREADS_EVENTS_H
#include "tools/convert/families/family.h"

void *threads_convert_begin(struct conversion *conversion);
void threads_convert_record(void *state, struct timeline *timeline, const struct record *record);
void threads_convert_thread_end(void *state, struct timeline *timeline);
void threads_convert_sums_end(void *state, struct sums *sums, uint32_t thread);
void threads_convert_slice(void *state, struct totals_slice *slice);
void threads_convert_gap(void *state, struct timeline *timeline);
void threads_convert_end(void *state, struct conversion *conversion);

#endif
