/* From a process's own definitions to the archive's: modules, regions, call sites and metrics. */
#ifndef TPROF_CONVERT_MERGE_CORE_DEFINITIONS_H
#define TPROF_CONVERT_MERGE_CORE_DEFINITIONS_H
#include "tools/convert/merge/merged_run.h"

void core_definitions_unify(struct merged_run *run, struct process *process,
                            const struct records *digest);

/* The place of the call that returns to a tprof_code_address. */
OTF2_SourceCodeLocationRef
code_names_call_site(struct merged_run *run, const struct process *process, uint64_t code_address);

/* The function in whose source the code at `symbol`, which has a file, was written. To free. */
char *code_names_source_function(struct merged_run *run, const struct process *process,
                                 uint64_t address, const struct symbol *symbol);

#endif
