/* The second step of converting: from digests and event files to one archive. */
#ifndef TPROF_CONVERT_MERGE_MERGE_H
#define TPROF_CONVERT_MERGE_MERGE_H
#include <stdbool.h>
#include <stddef.h>

/* Writes the archive of the converted processes in `folders` into the new folder `target`.
 * `unreadable` more were too damaged to convert. */
bool merge_processes(char *const *folders, size_t count, size_t unreadable, const char *target,
                     char **error);

#endif
