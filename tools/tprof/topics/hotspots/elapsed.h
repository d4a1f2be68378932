/* What the snapshot says of the time in the kernel and off the processor. */
#ifndef TPROF_TOPICS_HOTSPOTS_ELAPSED_H
#define TPROF_TOPICS_HOTSPOTS_ELAPSED_H
#include "tools/tprof/topics/adviser.h"
#include "tools/tprof/topics/snapshot.h"

void snapshot_time_split(const struct snapshot *snapshot);
void advise_on_lost_time(struct adviser *adviser);

#endif
