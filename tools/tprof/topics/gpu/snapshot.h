/* The devices' lines in the snapshot. */
#ifndef TPROF_TOPICS_GPU_SNAPSHOT_H
#define TPROF_TOPICS_GPU_SNAPSHOT_H
#include "tools/tprof/output/report.h"
#include "tools/tprof/topics/gpu/devices.h"

/* Adds nothing if no device ran a command. It reads devices_analysis. */
void gpu_snapshot(struct report *report, struct trace *trace);

#endif
