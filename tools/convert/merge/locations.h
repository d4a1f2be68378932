/* Who took part in a run: its processes, hosts, threads and devices, and their ids. */
#ifndef TPROF_CONVERT_MERGE_LOCATIONS_H
#define TPROF_CONVERT_MERGE_LOCATIONS_H
#include "tools/convert/merge/merged_run.h"

/* Fills the run's processes and location groups from the digests in `folders`. Returns how
 * many of them could not be read. */
size_t locations_read(struct merged_run *run, char *const *folders, size_t count);

#endif
