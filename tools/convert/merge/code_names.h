/* Names the places in a program that events refer to by a tprof_code_address: call sites and OpenMP
 * constructs. */
#ifndef TPROF_CONVERT_MERGE_CODE_NAMES_H
#define TPROF_CONVERT_MERGE_CODE_NAMES_H
#include "tools/convert/merge/merged_run.h"

/* Returns the symbol of the call that returns to `return_address`. */
const struct symbol *code_names_caller(struct merged_run *run, const struct process *process,
                                       uint64_t return_address);

/* Defines the source location of the call that returns to `return_address`. */
OTF2_SourceCodeLocationRef code_names_call_site(struct merged_run *run,
                                                const struct process *process,
                                                uint64_t return_address);

/* Returns a name such as "PREFIX main@solve.c:12", to be freed, for the construct whose call of the
 * runtime returns to `return_address`. */
char *code_names_construct(struct merged_run *run, const struct process *process,
                           const char *prefix, uint64_t return_address);

/* Returns the name, to be freed, of the function in whose source the code at `address` was written.
 * `symbol` is the symbol there, and must have a file. */
char *code_names_source_function(struct merged_run *run, const struct process *process,
                                 uint64_t address, const struct symbol *symbol);

#endif
