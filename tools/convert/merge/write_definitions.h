/* Writes an archive's global definitions, in the order that OTF2 demands: each before its first
 * use. */
#ifndef TPROF_CONVERT_MERGE_WRITE_DEFINITIONS_H
#define TPROF_CONVERT_MERGE_WRITE_DEFINITIONS_H
#include "tools/convert/merge/merged_run.h"

/* Writes those of traces.otf2 or, with `is_samples`, those of samples.otf2. */
void write_definitions(struct merged_run *run, bool is_samples, OTF2_GlobalDefWriter *writer);

#endif
