/* Stopping the recording for good, when there is no room or a file cannot be written. The program
 * goes on, and its later events are counted as lost. */
#ifndef TPROF_RECORD_STOP_H
#define TPROF_RECORD_STOP_H
#include "common/format/process.h"

/* Stops this process, and warns unless another process of the run has. `error` is minus an errno
 * for SPOOL_STOP_ERROR, else 0. Does nothing unless the process is recording. */
void stop_recording(enum spool_stop why, int error);

#endif
