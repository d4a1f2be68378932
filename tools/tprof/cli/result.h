/* Finding and opening results. Until a run's processes have all converted their events, its result
 * holds a spool (doc/format.md) and no whole archive. This is where tprof calls the converter. */
#ifndef TPROF_CLI_RESULT_H
#define TPROF_CLI_RESULT_H
#include "common/format/glance.h"
#include "tools/tprof/reader/trace.h"

/* Whether `folder` holds a spool, because its run is alive or has died. */
bool result_is_unfinished(const char *folder);

/* Says how an unfinished result stands, and leaves it as it is. Fails like trace_open. */
bool result_glance(const char *folder, struct spool_glance *glance, char **error);

/* Like trace_open, but first finishes the result of a dead run. Of a live run it opens a private
 * archive of what has been recorded so far. */
struct trace *result_open(const char *path, char **error);

/* Takes the user's word that the run is over, and finishes `folders[0]` with the other hosts' parts
 * that the further folders hold. */
bool result_finish(const char *const *folders, size_t count, char **error);

/* Prints a warning if a later run found the result `path` taken, and lies beside it. */
void result_warn_of_newer(const char *path);

/* The result to read if the user names none, to free; or NULL, after saying why. */
char *find_default_result(void);

#endif
