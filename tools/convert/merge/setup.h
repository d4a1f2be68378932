/* Gives each process the properties that name its libraries, its compilers and their flags. Equal
 * values are one string of the archive, so they take a few bytes for each rank. */
#ifndef TPROF_CONVERT_MERGE_SETUP_H
#define TPROF_CONVERT_MERGE_SETUP_H
#include "tools/convert/merge/merged_run.h"

struct program_use {
    uint32_t process, program;
};

/* All zeros is empty. */
struct run_setup {
    struct intern first_libraries; /* those of the first process that has any */
    struct intern programs;        /* each key is the payload of a SPOOL_PROGRAM */
    ARRAY(struct program_use) uses;
};

/* Adds the libraries of a process, and notes its program. */
void run_setup_add_process(struct run_setup *setup, struct merged_run *run,
                           const struct process *process, const struct records *digest);

/* Adds the compilers of all processes. Call it when all names have been looked up, so that it can
 * use the debug information that was read for them. */
void run_setup_add_compilers(const struct run_setup *setup, struct merged_run *run);

void run_setup_free(struct run_setup *setup);

#endif
