/* Using what the watcher saw of a process (common/format/watch.h): its memory over time, and its
 * end if it did not record that itself. */
#ifndef TPROF_CONVERT_PROCESS_PULSE_H
#define TPROF_CONVERT_PROCESS_PULSE_H
#include "common/format/watch.h"
#include "tools/convert/records.h"

#include <stdbool.h>

/* If the process in `folder` has just died, waits until its watcher has done its last work, but not
 * beyond `deadline_ns` of the monotonic clock. `self` is the calling process. */
void pulse_await(const char *folder, const struct spool_identity *self, uint64_t deadline_ns);

/* Extends the life in `header` to the pulse, and takes the memory and processor time from there.
 * Returns false if there is no pulse from the last moments before `header->end_time`. */
bool pulse_extend_life(const struct spool_pulse *pulse, struct spool_process *header);

/* Sets the state and exit status of a process that has gone. */
void pulse_set_ending(const struct spool_pulse *pulse, struct spool_process *header);

/* Adds the watcher's readings to the digest, as properties. The end time in `header` must be final.
 */
void pulse_add_readings(const struct spool_pulse *pulse, const struct spool_process *header,
                        struct records *digest);

#endif
