/* The TPROF:: properties of doc/format.md. */
#ifndef TPROF_CONVERT_MERGE_PROPERTIES_H
#define TPROF_CONVERT_MERGE_PROPERTIES_H
#include "tools/convert/merge/merged_run.h"

/* Those that come from a process's digest. Its regions must be mapped by now. */
void properties_from_digest(struct merged_run *run, struct process *process,
                            const struct records *digest);

/* Those that need the whole run and its final clocks. `unreadable` processes were left out. */
void properties_of_run(struct merged_run *run, size_t unreadable);

#endif
