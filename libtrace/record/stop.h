/* Stopping the recording for good, when a file cannot be written or memory runs out. The program
 * goes on, and its later events are counted as lost. */
#ifndef TPROF_RECORD_STOP_H
#define TPROF_RECORD_STOP_H

/* Stops this process, and warns unless another process of the run has. `error` is minus an errno.
 * Does nothing unless the process is recording. */
void stop_recording(int error);

#endif
