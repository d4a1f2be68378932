/* Giving a process its files, which moves it from PHASE_NO_FILES to PHASE_RECORDING.
 *
 * A run may start many "helpers": shells and other processes that have no hooks or phases and make
 * no MPI, OpenMP or OpenCL call. A helper gets files only if it has something to record, and the
 * archive leaves it out unless the run has nothing else. All other processes are "kept": see
 * tprof_keep_process. */
#ifndef TPROF_RECORD_PROCESS_FILES_H
#define TPROF_RECORD_PROCESS_FILES_H
#include "common/format/process.h"

/* Enters the result and creates the process's files, unless that was done. If it fails, the process
 * runs untraced. */
void process_open_files(void);

/* Opens them now if no traced process has started this one, or if an earlier program of this
 * process had files. Any other process gets its files only when it has something to record. */
void process_open_files_if_first(void);

/* Makes the archive keep this process. Needs the lock. */
void process_keep(enum spool_keeping why);

#endif
