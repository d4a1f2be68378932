/* The snapshot's figures from hardware counters. */
#ifndef TPROF_TOPICS_HOTSPOTS_HARDWARE_H
#define TPROF_TOPICS_HOTSPOTS_HARDWARE_H
#include "tools/tprof/topics/snapshot.h"

/* Adds the facts hardware.ipc, .cache_misses, .gflops and .memory_bandwidth. If any of them is
 * n/a, hardware.reason says why. It reads profile_analysis. */
void snapshot_hardware(const struct snapshot *snapshot);

#endif
