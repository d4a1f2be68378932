/* Writes the totals of a summed process (common/format/totals.h), and adds to its digest what the
 * index of the result's totals will need. */
#ifndef TPROF_CONVERT_TOTALS_FILE_H
#define TPROF_CONVERT_TOTALS_FILE_H
#include "tools/convert/process/event_file.h"

/* The early slices are joined, until all are as long as the last. Call it before the event files
 * are written. */
void totals_file_join_slices(struct process_converter *converter);

/* Call it after the event files are written. Returns false with a failure noted. */
bool totals_file_write(struct process_converter *converter);

#endif
