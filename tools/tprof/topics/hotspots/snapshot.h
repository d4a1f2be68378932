/* What samples and counters add to the snapshot. */
#ifndef TPROF_TOPICS_HOTSPOTS_SNAPSHOT_H
#define TPROF_TOPICS_HOTSPOTS_SNAPSHOT_H
#include "tools/tprof/output/report.h"
#include "tools/tprof/reader/trace.h"

/* Adds the table `hotspots`, with the five hottest functions, if the run was sampled. */
void snapshot_hotspots(struct report *report, struct trace *trace);

/* Adds the facts hardware.ipc, .cache_misses, .gflops and .memory_bandwidth, and hardware.reason
 * for those that are n/a. It uses profile_analysis. */
void snapshot_hardware(struct report *report, struct trace *trace);

#endif
