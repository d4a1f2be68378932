/* Finds a run's hosts, processes, threads and devices, and gives them their names and ids in the
 * archive. OTF2 calls a thread or a device's queue a location, and a process or a device a location
 * group. */
#ifndef TPROF_CONVERT_MERGE_LOCATIONS_H
#define TPROF_CONVERT_MERGE_LOCATIONS_H
#include "tools/convert/merge/merged_run.h"

/* Fills the run's processes and location groups from the digests in `folders`. Returns how
 * many of them could not be read. */
size_t locations_read(struct merged_run *run, char *const *folders, size_t count);

#endif
