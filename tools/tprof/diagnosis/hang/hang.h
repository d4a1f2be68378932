/* Explains a run that is alive or was killed: who waits for whom, where, and since when. */
#ifndef TPROF_DIAGNOSIS_HANG_HANG_H
#define TPROF_DIAGNOSIS_HANG_HANG_H
#include "tools/tprof/diagnosis/hang/verdict.h"
#include "tools/tprof/topics/adviser.h"
#include "tools/tprof/topics/snapshot.h"

/* Asks for the analyses that find_hang reads, so that they share the snapshot's pass. */
void want_hang(struct trace *trace);

/* NULL unless the trace says where the ranks stand. The caller frees it with hang_free. */
struct hang *find_hang(struct trace *trace);

/* Adds where the ranks stand, at the top of the snapshot, unless `hang` is NULL. */
void snapshot_hang(const struct snapshot *snapshot, const struct hang *hang);

/* Returns whether the run hangs. It then has added its advice, and no other is given. */
bool advise_on_hang(struct adviser *adviser, const struct hang *hang);

#endif
