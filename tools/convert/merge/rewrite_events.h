/* Writes a location's events again with the archive's ids, so that it needs no mapping tables. */
#ifndef TPROF_CONVERT_MERGE_REWRITE_EVENTS_H
#define TPROF_CONVERT_MERGE_REWRITE_EVENTS_H
#include "tools/convert/merge/merged_run.h"

/* libotf2 reads an event file only as a part of an archive. This makes an empty archive for that
 * purpose in `folder`. Call it while no other archive is being written. */
bool rewrite_prepare(const char *folder);

/* Passes the events of `location`, a location of `process`, to `writer`. `folder` is the one that
 * was prepared. Returns false with a failure noted (failure.h). */
bool rewrite_events(const char *folder, const struct process *process,
                    const struct location *location, OTF2_EvtWriter *writer);

#endif
