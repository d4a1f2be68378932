/* Starting the watcher (common/format/watch.h), and asking it to look after this process. The
 * recording does not depend on it, so a failure is silent. Every function needs the lock. */
#ifndef TPROF_RECORD_WATCHER_H
#define TPROF_RECORD_WATCHER_H
#include "common/format/core.h"

/* Finds the watcher's program, and the watcher that an ancestor has started. */
void watcher_locate(void);

/* Call it when the process has got its files, and again when they have moved. */
void watcher_add_process(void);

/* Has the watcher keep a binary, so that a rebuild does not cost its functions' names. */
void watcher_add_module(const struct spool_module *module, const char *path);

/* Tells the watcher that the header is final. It then lets go of the files, which some file systems
 * cannot delete while they are open. */
void watcher_note_end(void);

/* Lets the programs that this one starts find the watcher. */
void watcher_export(void);

#endif
