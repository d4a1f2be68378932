/* Writes a merged run as OTF2. */
#ifndef TPROF_CONVERT_MERGE_WRITE_ARCHIVE_H
#define TPROF_CONVERT_MERGE_WRITE_ARCHIVE_H
#include "tools/convert/merge/merged_run.h"

/* Writes traces.otf2 into `folder`, and samples.otf2 if there are samples. The processes' event
 * files are linked into them where possible. Returns false with a failure noted (failure.h). */
bool write_archive(struct merged_run *run, const char *folder);

#endif
