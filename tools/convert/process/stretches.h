/* Writes what the archive keeps of a summed stream: its beginning, its windows and its end.
 *
 * A "stretch" is a time for which all its events are there. Between two lies a "gap", before which
 * the open calls are left, and after which those of that moment are entered as no new calls. */
#ifndef TPROF_CONVERT_STRETCHES_H
#define TPROF_CONVERT_STRETCHES_H
#include "tools/convert/process/events.h"

/* `reader` gives the beginning, and may be NULL. Notes the stretches in the plan. */
void stretches_write(struct process_converter *converter, struct timeline *timeline,
                     struct stream_plan *plan, struct stream_reader *reader);

/* Drops every second window until the rest fit into the room. They may not at first, since each
 * takes a few words of every thread, and has to enter all its open calls. Call it before writing.
 */
void stretches_fit_windows(struct process_converter *converter);

#endif
