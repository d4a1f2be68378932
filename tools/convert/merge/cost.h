/* Adds the properties from which tprof info tells what tracing cost. */
#ifndef TPROF_CONVERT_MERGE_COST_H
#define TPROF_CONVERT_MERGE_COST_H
#include "tools/convert/merge/merged_run.h"

/* Says how much the process's busiest thread has recorded. */
void cost_add_words(struct merged_run *run, const struct process *process,
                    const struct records *digest);

/* Charges the merge so far to the process that waits for it, if there is one. */
void cost_add_merge(struct merged_run *run);

#endif
