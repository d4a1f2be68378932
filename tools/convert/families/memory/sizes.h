/* Turns the sizes that a process has stored of its heap into the property TPROF::HEAP::SIZES. */
#ifndef TPROF_CONVERT_FAMILIES_MEMORY_SIZES_H
#define TPROF_CONVERT_FAMILIES_MEMORY_SIZES_H
#include "tools/convert/merge/merged_run.h"
#include "tools/convert/records.h"

void sizes_write(struct merged_run *run, const struct process *process,
                 const struct records *digest);

#endif
