/* The converting half of samples_family. */
#ifndef TPROF_ARCHIVE_SAMPLES_H
#define TPROF_ARCHIVE_SAMPLES_H
#include "libtrace/archive/family.h"
#include "libtrace/spool/samples.h"

void *samples_convert_begin(struct conversion *conversion);
void samples_convert_record(void *state, struct timeline *timeline, const struct record *record);
void samples_convert_thread_end(void *state, struct timeline *timeline);
void samples_convert_end(void *state, struct conversion *conversion);

#endif
