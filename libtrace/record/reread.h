/* Reads a stream's N.spool back, to sum events that were stored without their sums. */
#ifndef TPROF_RECORD_REREAD_H
#define TPROF_RECORD_REREAD_H
#include "common/sums/windows.h"
#include "libtrace/record/stream.h"

/* `cutter` must have had all of those events, or none. Returns 0 or minus an errno. */
int reread_spool(struct windows *cutter, const struct stream *stream);

#endif
