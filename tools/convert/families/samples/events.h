/* The first step of the samples family: turns a process's call stacks into CallingContextSample
 * events, and adds the tree of their code addresses to the digest. A node of that tree is a
 * context. */
#ifndef TPROF_CONVERT_FAMILIES_SAMPLES_EVENTS_H
#define TPROF_CONVERT_FAMILIES_SAMPLES_EVENTS_H
#include "common/format/samples.h"
#include "tools/convert/families/family.h"

void *samples_convert_begin(struct conversion *conversion);
void samples_convert_record(void *state, struct timeline *timeline, const struct record *record);
void samples_convert_thread_end(void *state, struct timeline *timeline);
void samples_convert_slice(void *state, struct totals_slice *slice);
void samples_convert_end(void *state, struct conversion *conversion);

#endif
