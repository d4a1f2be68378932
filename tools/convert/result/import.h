/* Copies processes from one result's spool into another's, and converts them on the way. The source
 * is left as it is. `draft` is a folder that no other process uses. A function that returns false
 * has noted a failure (failure.h). */
#ifndef TPROF_CONVERT_RESULT_IMPORT_H
#define TPROF_CONVERT_RESULT_IMPORT_H
#include "tools/convert/result/spool_scan.h"

/* Puts a converted copy of each process of `scan` into the spool of `result`, and adds the folders
 * of the copies to `folders`. */
bool import_processes(const char *result, const struct spool_scan *scan, const char *draft,
                      name_array *folders);

/* Imports the processes of `share`, another result of the same launch (same_launch.h). */
bool import_share(const char *result, const char *share, const char *draft);

/* Copies the archive of `result`, as it is, into the folder `target`. */
bool import_archive(const char *target, const char *result);

#endif
