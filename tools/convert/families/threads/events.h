/* The members of threads_family. */
#ifndef TPROF_CONVERT_FAMILIES_THREADS_EVENTS_H
#define TPROF_CONVERT_FAMILIES_THREADS_EVENTS_H
#include "tools/convert/families/family.h"

void *threads_convert_begin(struct conversion *conversion);
void threads_convert_record(void *state, struct timeline *timeline, const struct record *record);
void threads_convert_thread_end(void *state, struct timeline *timeline);
void threads_convert_end(void *state, struct conversion *conversion);

void *threads_unify_begin(struct merged_run *run);
void threads_unify_process(void *state, struct merged_run *run, struct process *process,
                           const struct records *digest);
void threads_unify_end(void *state, struct merged_run *run);
void threads_release(void *state);

#endif
