/* The converter's second step: it merges the digests and event files of all processes into one
 * archive. Each process has numbered its regions, communicators and so on by itself. To unify them
 * is to give equal definitions one id in the archive, and to map each process's ids to those. */
#ifndef TPROF_CONVERT_MERGE_MERGE_H
#define TPROF_CONVERT_MERGE_MERGE_H
#include <stdbool.h>
#include <stddef.h>

/* Writes the archive of the converted processes in `folders` into the new folder `target`.
 * `unreadable` is the number of further processes that were too damaged to convert. */
bool merge_processes(char *const *folders, size_t count, size_t unreadable, const char *target,
                     char **error);

#endif
