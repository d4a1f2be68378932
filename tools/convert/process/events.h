/* Writes a stream's events to its timeline. */
#ifndef TPROF_CONVERT_EVENTS_H
#define TPROF_CONVERT_EVENTS_H
#include "tools/convert/process/event_file.h"
#include "tools/convert/process/stream_reader.h"
#include "tools/convert/process/timeline.h"

/* Converts events from the start of `*words`, and moves that past them. It stops as sums_add does,
 * with the process's end as the time. */
enum sums_stop events_convert(struct process_converter *converter, struct timeline *timeline,
                              struct words *words, size_t enough);

/* Converts at least `enough` words of what the reader has, or all. Returns why it stopped, which is
 * SUMS_DAMAGED too if the stream is cut off. */
enum sums_stop events_convert_stream(struct process_converter *converter, struct timeline *timeline,
                                     struct stream_reader *reader, size_t enough);

#endif
