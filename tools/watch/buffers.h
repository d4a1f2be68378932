/* Saving the node-local files of a process that has died, which only this host can reach. */
#ifndef TPROF_WATCH_BUFFERS_H
#define TPROF_WATCH_BUFFERS_H
#include "common/format/watch.h"

/* Copies the buffers into the process's `folder` in the spool, unless that is done, and then writes
 * `file` there. */
void buffers_save(struct spool_process_file *file, const char *folder);

#endif
