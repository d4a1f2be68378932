/* Converts the recorder's own records (common/format/core.h): call counts, folded calls, pauses,
 * counters and gauges. */
#ifndef TPROF_CONVERT_PROCESS_CORE_RECORDS_H
#define TPROF_CONVERT_PROCESS_CORE_RECORDS_H
#include "tools/convert/process/timeline.h"
#include "tools/convert/records.h"

void core_convert_record(struct timeline *timeline, const struct record *record);

#endif
