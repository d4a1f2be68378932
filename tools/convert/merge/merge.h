/* The converter's second step: it merges the digests and event files of all processes into one
 * archive. Each process has numbered its regions, communicators and so on by itself. To unify them
 * is to give equal definitions one id in the archive, and to map each process's ids to those. */
#ifndef TPROF_CONVERT_MERGE_MERGE_H
#define TPROF_CONVERT_MERGE_MERGE_H
#include "tools/convert/checked_files.h"

struct merge {
    name_array folders; /* those of the converted processes */
    const char *result; /* the one whose spool has the notes and the copies of binaries */
    const char *target; /* the folder that gets the archive */
    /* The number of further processes that are too damaged to read. The merge adds those whose
     * digest is damaged. */
    size_t unreadable;
    bool is_temporary; /* the archive serves one report, and replaces nothing */
};

/* Returns false with a failure noted (failure.h). */
bool merge_processes(struct merge *merge);

#endif
