/* What happens when a location's buffer is full. Every full buffer of events passes through
 * flush_location; only a location's last buffer does not, which stream_close writes. */
#ifndef TPROF_RECORD_FLUSH_H
#define TPROF_RECORD_FLUSH_H
#include "libtrace/record/location.h"

/* Empties the buffer into the spool file, and adds the time that this took to the process's header.
 * Returns false if recording has stopped. It runs on the thread that writes to the location, under
 * the guard, and perhaps in a signal handler. */
bool flush_location(struct tprof_thread *location);

/* Lets other hosts read what the process has defined at its start, unless a watcher will see to
 * that. Needs the lock. */
void flush_first_definitions(void);

#endif
