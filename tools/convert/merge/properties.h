/* Adds the TPROF:: properties of the archive, its processes and its threads, which doc/format.md
 * lists. */
#ifndef TPROF_CONVERT_MERGE_PROPERTIES_H
#define TPROF_CONVERT_MERGE_PROPERTIES_H
#include "tools/convert/merge/merged_run.h"
#include "tools/convert/records.h"

/* Adds the properties that come from a process's digest. Its regions must have been mapped. */
void properties_from_digest(struct merged_run *run, struct process *process,
                            const struct records *digest);

/* Adds the properties that need the whole run and its final clocks, and the notes in the spool of
 * `result`. `unreadable` is the number of processes that were left out as damaged. */
void properties_of_run(struct merged_run *run, const char *result, size_t unreadable);

#endif
