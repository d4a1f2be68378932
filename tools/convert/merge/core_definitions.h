/* Unifies the definitions of the recorder's own family (common/format/core.h): modules, regions,
 * call sites and metrics. */
#ifndef TPROF_CONVERT_MERGE_CORE_DEFINITIONS_H
#define TPROF_CONVERT_MERGE_CORE_DEFINITIONS_H
#include "tools/convert/merge/merged_run.h"
#include "tools/convert/records.h"

void core_definitions_unify(struct merged_run *run, struct process *process,
                            const struct records *digest);

#endif
