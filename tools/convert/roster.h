/* Who took part in a run: its processes, hosts, threads and devices, and their ids. */
#ifndef TPROF_CONVERT_ROSTER_H
#define TPROF_CONVERT_ROSTER_H
#include "tools/convert/assembly.h"

/* Fills the assembly's processes and location groups from the digests in `folders`. Returns how
 * many of them could not be read. */
size_t roster_read(struct assembly *assembly, char *const *folders, size_t count);

#endif
